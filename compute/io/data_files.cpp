#include "compute/io/data_files.h"

#include <format>
#include <mutex>

#include "compute/core/error.h"
#include "compute/core/text.h"
#include "compute/io/npy_reader.h"
#include "compute/io/terrain/terrain.h"

namespace warpglass {
namespace {

Samples grid_in(const std::string& path) {
  if (lower_case(std::filesystem::path(path).extension().string()) == ".npy") return read_npy_grid(path);
  constexpr double most_cells = 16384.0 * 16384;
  Terrain raster = read_terrain(path, {.most_cells = most_cells, .keeps_barriers = false});
  return {
      .values = std::move(raster.heights),
      .cells = raster.cells,
      .extent = raster.has_position ? std::optional(raster.degrees.value_or(raster.extent)) : std::nullopt,
      .in_degrees = raster.degrees.has_value()};
}

/// Formulas take levels in metres, discharges in m³/s or m²/s, and rain in mm/h. A bare mm is refused: it may
/// be a level, or the rain that fell since the row before.
Samples series_in(const std::string& path) {
  constexpr double foot = 0.3048;
  const WantedColumn value{
      {"value", "level", "stage", "height", "discharge", "flow", "q", "rain", "rainfall", "intensity"},
      {{"m", 1},
       {"cm", 0.01},
       {"ft", foot},
       {"m3/s", 1},
       {"m³/s", 1},
       {"m^3/s", 1},
       {"m3s", 1},
       {"cumecs", 1},
       {"l/s", 1e-3},
       {"cfs", foot * foot * foot},
       {"ft3/s", foot * foot * foot},
       {"m2/s", 1},
       {"m²/s", 1},
       {"m/s", 1},
       {"mm/h", 1},
       {"mm/hr", 1},
       {"mm/min", 60},
       {"mm/day", 1.0 / 24},
       {"in/h", 25.4},
       {"in/hr", 25.4}}};
  Samples series;
  const NumberRows table = read_series(path, {value});
  if (const std::string& heading = table.headings[1];
      table.units[1].empty() && (heading.ends_with("_mm") || heading.ends_with("_in")))
    throw InputError(std::format(
        "{}: {} may be a level or the rain since the row before; give a level in m, or rain in mm/h", path,
        excerpt(heading)));
  for (const std::vector<double>& row : table.rows) {
    series.times.push_back(row[0]);
    series.values.push_back(row[1]);
  }
  return series;
}

/// The table reader knows a unit at the end of a name only if it knows the name. This takes "tide_cm" and
/// "hours" too.
void apply_named_units(NumberRows& table, std::span<const WantedColumn> columns) {
  for (std::size_t column = 0; column < columns.size(); ++column) {
    const std::string& heading = table.headings[column];
    const auto& units = columns[column].units;
    const auto unit = std::ranges::find(units, heading.substr(heading.find_last_of("_ ") + 1),
                                        [](const auto& each) { return each.first; });
    if (!table.units[column].empty() || unit == units.end()) continue;
    for (std::vector<double>& row : table.rows) row[column] *= unit->second;
  }
}

struct Cache {
  using Version = std::tuple<std::string, std::filesystem::file_time_type, std::uintmax_t>;

  std::mutex mutex;
  Version version;
  std::shared_ptr<const Samples> samples;
};

}  // namespace

DataFile data_file(std::string name, DataFile::Kind kind, std::string path) {
  const auto read = [kind, cache = std::make_shared<Cache>()](const std::string& file) {
    std::error_code unreadable;  // The reader will say why.
    const Cache::Version version{file, std::filesystem::last_write_time(file, unreadable),
                                 std::filesystem::file_size(file, unreadable)};
    const std::scoped_lock lock(cache->mutex);
    if (!cache->samples || cache->version != version) {
      cache->samples =
          std::make_shared<const Samples>(kind == DataFile::Kind::grid ? grid_in(file) : series_in(file));
      cache->version = version;
    }
    return cache->samples;
  };
  return {std::move(name), kind, std::move(path), read};
}

NumberRows read_series(const std::string& path, std::vector<WantedColumn> columns) {
  columns.insert(columns.begin(), {{"time", "t"},
                                   {{"s", 1},
                                    {"sec", 1},
                                    {"seconds", 1},
                                    {"ms", 1e-3},
                                    {"min", 60},
                                    {"minutes", 60},
                                    {"h", 3600},
                                    {"hr", 3600},
                                    {"hours", 3600},
                                    {"d", 86'400},
                                    {"days", 86'400}}});
  NumberRows table = read_table(path, columns);
  apply_named_units(table, columns);
  if (table.rows.size() < 2) throw InputError(table.file + " has one row, but a series needs at least two");
  for (std::size_t i = 1; i < table.rows.size(); ++i) {
    if (table.rows[i][0] < table.rows[i - 1][0])
      throw InputError(std::format("{}: the time goes back from {} to {}", table.place_of(i),
                                   table.rows[i - 1][0], table.rows[i][0]));
  }
  return table;
}

}  // namespace warpglass
