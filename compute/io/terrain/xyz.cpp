// Tables of x, y and z, whose points lie on a regular grid but may come in any order.
#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/io/table/table.h"
#include "compute/io/terrain/raster.h"

namespace warpglass {
namespace {

/// The lines of the grid along one axis.
struct Axis {
  double first = 0;
  double spacing = 0;  ///< It is zero if there is only one line.
  double count = 1;

  [[nodiscard]] double index_of(double value) const { return spacing > 0 ? (value - first) / spacing : 0; }
  [[nodiscard]] Interval edges(double usual_spacing) const {
    const double cell = spacing > 0 ? spacing : usual_spacing;
    return {first - cell / 2, first + (count - 0.5) * cell};
  }
};

Axis axis_of(std::vector<double> values) {
  std::ranges::sort(values);
  const double span = values.back() - values.front();
  std::vector<double> gaps;
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (values[i] - values[i - 1] > 1e-7 * span) gaps.push_back(values[i] - values[i - 1]);
  }
  if (gaps.empty()) return {values.front()};
  // Coordinates are often rounded, and whole lines may be missing: so count the cells in each gap.
  std::ranges::sort(gaps);
  const double usual = gaps[(gaps.size() - 1) / 2];
  double cells = 0;
  for (const double gap : gaps) cells += std::round(gap / usual);
  return {values.front(), span / cells, cells + 1};
}

/// Makes the longitudes continuous, if the grid lies across the 180th meridian.
void unwrap_longitudes(std::span<double> longitudes) {
  const auto [west, east] = std::ranges::minmax(longitudes);
  if (west > -90 || east < 90 ||
      std::ranges::any_of(longitudes, [](double each) { return std::abs(each) < 60; }))
    return;
  for (double& longitude : longitudes) longitude += longitude < 0 ? 360 : 0;
}

TableRequest request_for(const TerrainOptions& options) {
  const std::vector dimensions{Dimension::length, Dimension::angle};
  return TableRequest{
      .columns = {{{"x", "easting", "east", "lon", "long", "lng", "longitude"}, dimensions},
                  {{"y", "northing", "north", "lat", "latitude"}, dimensions},
                  {.names = {"z", "height", "elevation", "elev", "altitude", "bed", "depth", "value"},
                   .dimensions = options.holds_heights && options.height_unit.empty()
                                     ? std::vector{Dimension::length}
                                     : std::vector<Dimension>{},
                   .may_be_missing = true}},
      .bytes_per_row = 100}
      .chosen_by(options.holds_heights ? "terrain_columns" : options.layer_key,
                 options.holds_heights ? options.columns : options.layer);
}

/// A column headed "depth" is mostly positive if it counts downwards, and negative if it is a height after
/// all.
bool holds_depths(const NumberTable& table, const TerrainOptions& options) {
  const ParsedColumn& column = table.columns[2];
  if (column.heading.find("depth") == std::string::npos || options.depths || !options.holds_heights)
    return false;
  const auto positive = std::ranges::count_if(column.values, [](double value) { return value > 0; });
  const auto negative = std::ranges::count_if(column.values, [](double value) { return value < 0; });
  if (4 * std::min(positive, negative) > std::max(positive, negative)) {
    if (!options.columns.empty()) return false;
    throw InputError(
        "its depths have both signs; set terrain_depths if they grow downwards, or name its columns with "
        "terrain_columns if they are heights");
  }
  return positive > negative;
}

}  // namespace

Raster read_xyz(const std::filesystem::path& path, const TerrainOptions& options) {
  NumberTable table;
  try {
    table = read_table(path, request_for(options));
  } catch (const InputError& error) {
    if (!error.columns().empty()) throw;
    throw InputError(formatted("{}. If it is a raster in another format{}", error.what(),
                               conversion_advice("gdal_translate", path).replace(0, 1, ",")));
  }
  const ParsedColumn& north = table.columns[1];
  const bool in_degrees = north.unit.dimension == Dimension::angle || north.heading.starts_with("lat");
  // The coordinates stay in the file's own unit, which is that of any coordinate system beside it.
  const double metres_per_unit = in_degrees ? 1 : north.unit.factor;
  for (ParsedColumn& column : std::span(table.columns).first(2)) {
    for (double& position : column.values) position /= metres_per_unit;
  }
  if (in_degrees) unwrap_longitudes(table.columns[0].values);
  const Axis x = axis_of(table.columns[0].values);
  const Axis y = axis_of(table.columns[1].values);
  const std::string irregular =
      "the points are not on a regular grid; gdal_grid can interpolate them onto one";
  if (x.count * y.count > 1000.0 * static_cast<double>(table.rows()) || x.count * y.count > 2e9)
    throw InputError(irregular);

  const Size cells{static_cast<int>(x.count), static_cast<int>(y.count)};
  Raster raster(cells, options, holds_depths(table, options));
  std::unordered_map<std::size_t, double> seen;
  for (std::size_t i = 0; i < table.rows(); ++i) {
    const std::array row{table.at(i, 0), table.at(i, 1), table.at(i, 2)};
    const Point position{x.index_of(row[0]), y.index_of(row[1])};
    const Size cell{static_cast<int>(std::lround(position.x)), static_cast<int>(std::lround(position.y))};
    if (std::max(std::abs(position.x - cell.x), std::abs(position.y - cell.y)) > 0.2)
      throw InputError(formatted("{}: {}", table.location_of(i), irregular));
    if (std::isnan(row[2])) continue;
    const auto [earlier, is_new] = seen.emplace(static_cast<std::size_t>(cell.y) * cells.x + cell.x, row[2]);
    if (earlier->second != row[2])
      throw InputError(formatted("{}: ({}, {}) already has the height {}", table.location_of(i), row[0],
                                 row[1], earlier->second));
    if (is_new) raster.add(cell.x, cell.y, row[2]);
  }
  const double usual_spacing = x.spacing + y.spacing > 0 ? x.spacing + y.spacing : options.cell_metres;
  raster.set_extent({x.edges(usual_spacing), y.edges(usual_spacing)});
  if (raster.georeference)
    std::tie(raster.georeference->in_degrees, raster.georeference->metres_per_unit) =
        std::pair(in_degrees, metres_per_unit);
  raster.states_unit = !north.unit_text.empty() || north.heading.starts_with("lat");
  raster.metres_per_height_unit = table.columns[2].unit_text.empty() ? 0 : 1;
  raster.report = table.report;
  return raster;
}

}  // namespace warpglass
