// Reads a grid or a series for use in formulas, aligns a grid with the terrain, and caches the result.
#include "compute/io/data_files.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <set>

#include "compute/base/error.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/io/npy_reader.h"
#include "compute/io/table/dates.h"
#include "compute/io/terrain/gdal.h"
#include "compute/io/terrain/terrain.h"

namespace warpglass {
namespace {

/// A grid with only a few distinct whole numbers holds classes, such as kinds of land, which must not be
/// blended.
bool holds_classes(std::span<const double> values) {
  std::set<double> seen;
  return std::ranges::all_of(values, [&seen](double value) {
    if (std::isnan(value)) return true;
    seen.insert(value);
    return value == std::floor(value) && seen.size() <= 256;
  });
}

Rectangle rectangle_between(Point low, Point high) { return {{low.x, high.x}, {low.y, high.y}}; }

/// Puts a georeferenced grid into the simulation's coordinates, which a georeferenced terrain defines.
void align_with_terrain(Samples& grid, Georeference own, const Georeference& terrain) {
  const auto mapped = [&] {
    // The middle is mapped, not the corners, so that both corners get the same multiple of 360° of longitude.
    const Point middle = terrain.from_file_coordinates(own.at({0.5, 0.5}));
    const Point half{own.across.x / terrain.across.x * terrain.extent.x.width() / 2,
                     own.up.y / terrain.up.y * terrain.extent.y.width() / 2};
    return rectangle_between({middle.x - half.x, middle.y - half.y}, {middle.x + half.x, middle.y + half.y});
  };
  const bool are_upright = own.is_axis_aligned() && terrain.is_axis_aligned();
  if (own.system.empty() && !own.in_degrees) {
    // A grid that names no coordinate system may be in the terrain's, in degrees, or in the simulation's
    // metres.
    const Rectangle bounds = rectangle_between(own.corner, own.at({1, 1}));
    std::array middle{terrain.at({0.5, 0.5})};
    const bool is_over = are_upright ? mapped().overlaps(terrain.extent) : bounds.contains(middle[0]);
    own.in_degrees = is_over ? terrain.in_degrees
                             : !bounds.overlaps(terrain.extent) && gdal::to_degrees(terrain.system, middle) &&
                                   bounds.contains(middle[0]);
    if (!is_over && !own.in_degrees) return;
    if (is_over) own.system = terrain.system;
  }
  const bool is_same =
      own.in_degrees == terrain.in_degrees &&
      (own.system.empty() || terrain.system.empty() || gdal::is_same_crs(own.system, terrain.system));
  if (is_same && are_upright) {
    grid.extent = mapped();
    return;
  }
  if (!is_same && terrain.system.empty() && !terrain.in_degrees)
    throw InputError(
        "it is in degrees, and the terrain names no coordinate system; put its .prj file beside it");
  grid.values = gdal::reprojected(grid.values, own, terrain, !holds_classes(grid.values));
  if (std::ranges::all_of(grid.values, [](double value) { return std::isnan(value); }))
    throw InputError("it has no data over the terrain");
  grid.cells = terrain.cells;
  grid.extent = terrain.extent;
  grid.report.text += " It is reprojected onto the terrain's cells.";
}

Samples load_grid(const DataFile& file, const std::optional<Region>& region) {
  if (first_bytes(file.path, 6) == "\x93NUMPY" || lower_case(file.path).ends_with(".npy")) {
    Samples array = read_npy_grid(file.path);
    array.report.text = formatted("{}: {} × {} values, stretched over the domain.",
                                  printable(std::filesystem::path(file.path).filename().string()),
                                  array.cells.x, array.cells.y);
    return array;
  }
  constexpr double max_cells = 16384.0 * 16384;
  Terrain raster = read_terrain(
      file.path,
      {.max_cells = max_cells, .layer = file.part, .layer_key = file.part_key(), .holds_heights = false});
  Samples grid{.values = std::move(raster.heights), .cells = raster.cells, .report = raster.report};
  if (!raster.georeference) return grid;
  const Georeference& own = *raster.georeference;
  grid.extent = own.in_degrees ? rectangle_between(own.corner, own.at({1, 1})) : own.extent;
  try {
    if (region && region->georeference) align_with_terrain(grid, own, *region->georeference);
  } catch (const InputError& error) {
    throw InputError(formatted("{}: {}", file.path, error.what()));
  }
  return grid;
}

/// Formulas take levels in metres, discharges in m³/s or m²/s, and rain in mm/h.
Samples load_series(const DataFile& file) {
  using enum Dimension;
  WantedColumn value{{"value", "level", "water level", "stage", "height", "discharge", "flow", "q", "rain",
                      "rainfall", "intensity"},
                     {length, discharge, unit_discharge, rainfall, speed}};
  value.names.push_back(lower_case(file.name));
  const NumberTable table =
      read_series(file.path, series_request({value}).chosen_by(file.part_key(), file.part));
  const ParsedColumn& column = table.columns[1];
  const bool is_depth_of_rain = column.unit == Unit{length, 1e-3} || column.unit == Unit{length, 0.0254};
  const bool names_level =
      std::ranges::any_of(std::array{"level", "stage", "height", "tide", "surface"},
                          [&](const char* word) { return column.heading.find(word) != std::string::npos; });
  if (is_depth_of_rain && !names_level) {
    throw InputError(
        formatted("{}: with the unit {}, {} may be a level or the rain since the row before; head it "
                  "\"level\", or give rain in mm/h",
                  file.path, excerpt(column.unit_text), excerpt(column.heading)));
  }
  return samples_of(table);
}

class CachingReader final : public DataFile::Reader {
 public:
  std::shared_ptr<const Samples> read(const DataFile& file, const std::optional<Region>& region) override {
    const std::shared_ptr<const Georeference> terrain =
        region && file.kind == DataFile::Kind::grid ? region->georeference : nullptr;
    const std::string stamp = file_stamp(file.path);
    const std::scoped_lock lock(mutex_);
    const auto* cached = std::ranges::find_if(cache_, [&](const CacheEntry& each) {
      return each.is_for(file) && each.stamp == stamp && each.terrain == terrain;
    });
    if (cached != cache_.end()) return cached->samples;
    Samples samples = file.kind == DataFile::Kind::grid ? load_grid(file, region) : load_series(file);
    samples.report.key = file.key();
    // The two sides of a comparison may read different files under one name.
    if (!cache_[0].is_for(file)) cache_[1] = cache_[0];
    cache_[0] = {file.path, file.part, stamp, terrain, std::make_shared<const Samples>(std::move(samples))};
    return cache_[0].samples;
  }

  [[nodiscard]] std::shared_ptr<const Samples> last_read(const DataFile& file) const override {
    const std::scoped_lock lock(mutex_);
    return cache_[0].is_for(file) ? cache_[0].samples
                                  : (cache_[1].is_for(file) ? cache_[1].samples : nullptr);
  }

 private:
  struct CacheEntry {
    std::string path;
    std::string part;
    std::string stamp;
    std::shared_ptr<const Georeference> terrain;
    std::shared_ptr<const Samples> samples;

    [[nodiscard]] bool is_for(const DataFile& file) const {
      return samples && path == file.path && part == file.part;
    }
  };

  mutable std::mutex mutex_;
  std::array<CacheEntry, 2> cache_;  ///< The latest entry comes first.
};

}  // namespace

DataFile data_file(std::string name, DataFile::Kind kind, std::string path) {
  return {.name = std::move(name),
          .kind = kind,
          .path = std::move(path),
          .reader = std::make_shared<CachingReader>()};
}

TableRequest series_request(std::vector<WantedColumn> columns) {
  for (WantedColumn& column : columns) column.may_be_missing = true;
  columns.insert(columns.begin(), {{"time", "t", "date", "date time", "datetime", "timestamp", "elapsed",
                                    "elapsed time", "mjd", "jd"},
                                   {Dimension::time},
                                   WantedColumn::Kind::time});
  return {.columns = std::move(columns), .has_usual_order = true, .bytes_per_row = 64};
}

NumberTable read_series(const std::string& path, const TableRequest& request) {
  NumberTable table = read_table(path, request);
  if (table.rows() < 2) throw InputError(table.file + " has one row, but a series needs at least two");
  const std::vector<double>& times = table.columns[0].values;
  // Live feeds put the newest reading first.
  if (std::ranges::is_sorted(times, std::greater())) {
    for (ParsedColumn& column : table.columns) std::ranges::reverse(column.values);
    std::ranges::reverse(table.lines);
  }
  const auto time_of = [&table](std::size_t row) {
    return moment_text({table.columns[0].time_kind, table.at(row, 0)});
  };
  for (std::size_t row = 1; row < table.rows(); ++row) {
    if (table.at(row, 0) < table.at(row - 1, 0))
      throw InputError(formatted("{}: the time goes back from {} to {}", table.location_of(row),
                                 time_of(row - 1), time_of(row)));
    // Two rows with one time make a jump. More mean that a part of the time is in some other column.
    const bool repeats = row > 1 && times[row] == times[row - 2] &&
                         table.at(row, 1) != table.at(row - 1, 1) &&
                         table.at(row - 1, 1) != table.at(row - 2, 1) && !std::isnan(table.at(row - 1, 1));
    if (repeats || times.front() == times.back())
      throw InputError(
          formatted("{}: several rows have the time {}, by {}. Choose another with {}; or if the time is "
                    "spread over columns, head those year, month, day, hour and minute",
                    table.location_of(row), time_of(row), table.columns[0].source, request.columns[0].key));
  }
  table.report.text += formatted(" It runs from {} to {}.", time_of(0), time_of(table.rows() - 1));
  return table;
}

Samples samples_of(const NumberTable& series) {
  Samples samples{.time_kind = series.columns[0].time_kind, .report = series.report};
  for (std::size_t row = 0; row < series.rows(); ++row) {
    if (std::isnan(series.at(row, 1))) continue;
    samples.times.push_back(series.at(row, 0));
    samples.values.push_back(series.at(row, 1));
  }
  if (samples.times.size() < 2)
    throw InputError(series.file + " has fewer than two readings that are not missing");
  return samples;
}

}  // namespace warpglass
