// Tables of x, y and z, whose points lie on a regular grid but may come in any order.
#include <algorithm>
#include <cmath>
#include <format>
#include <unordered_map>

#include "compute/core/error.h"
#include "compute/io/table_reader.h"
#include "compute/io/terrain/raster.h"

namespace warpglass {
namespace {

/// The lines of the grid along one axis.
struct Axis {
  double first = 0;
  double spacing = 0;  ///< Zero if there is only one.
  double count = 1;

  [[nodiscard]] double place_of(double value) const { return spacing > 0 ? (value - first) / spacing : 0; }
  [[nodiscard]] Interval edges(double usual_spacing) const {
    const double cell = spacing > 0 ? spacing : usual_spacing;
    return {first - cell / 2, first + (count - 0.5) * cell};
  }
};

Axis axis_of(const NumberRows& table, std::size_t column) {
  std::vector<double> values;
  values.reserve(table.rows.size());
  for (const std::vector<double>& row : table.rows) values.push_back(row[column]);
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

bool is_no_data(double value, double unit) {
  return std::ranges::any_of(std::array{-9999, -99999, -32768, -32767},
                             [&](int mark) { return value == mark * unit; });
}

}  // namespace

Raster read_xyz(const std::filesystem::path& path, std::string_view text, const TerrainOptions& options) {
  const std::vector<std::pair<std::string, double>> lengths{{"m", 1},     {"metres", 1}, {"meters", 1},
                                                            {"cm", 0.01}, {"km", 1000},  {"ft", 0.3048}};
  std::vector places = lengths;
  places.insert(places.end(), {{"dd", 1}, {"deg", 1}, {"degrees", 1}, {"°", 1}});
  const std::array columns{
      WantedColumn{{"x", "easting", "east", "lon", "long", "lng", "longitude"}, places},
      WantedColumn{{"y", "northing", "north", "lat", "latitude"}, places},
      WantedColumn{{"z", "height", "elevation", "elev", "altitude", "bed", "depth", "value"}, lengths, true}};
  NumberRows table;
  try {
    table = parse_table(text, path.string(), columns);
  } catch (const InputError& error) {
    throw InputError(std::format("{}. If it is in another format{}", error.what(),
                                 conversion_advice("gdal_translate", path).replace(0, 1, ",")));
  }
  const Axis x = axis_of(table, 0);
  const Axis y = axis_of(table, 1);
  const std::string irregular =
      "the points are not on a regular grid; gdal_grid can interpolate them onto one";
  if (x.count * y.count > 1000.0 * static_cast<double>(table.rows.size()) || x.count * y.count > 2e9)
    throw InputError(irregular);

  const Size cells{static_cast<int>(x.count), static_cast<int>(y.count)};
  Raster raster(cells, options);
  std::unordered_map<std::size_t, double> seen;
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    const std::vector<double>& row = table.rows[i];
    const Point place{x.place_of(row[0]), y.place_of(row[1])};
    const Size cell{static_cast<int>(std::lround(place.x)), static_cast<int>(std::lround(place.y))};
    if (std::max(std::abs(place.x - cell.x), std::abs(place.y - cell.y)) > 0.2)
      throw InputError(std::format("{}: {}", table.place_of(i), irregular));
    if (is_no_data(row[2], table.factors.at(2)) || std::isnan(row[2])) continue;
    const auto [earlier, is_new] = seen.emplace(static_cast<std::size_t>(cell.y) * cells.x + cell.x, row[2]);
    if (earlier->second != row[2])
      throw InputError(std::format("{}: ({}, {}) already has the height {}", table.place_of(i), row[0],
                                   row[1], earlier->second));
    if (is_new) raster.add(cell.x, cell.y, row[2]);
  }
  const double usual_spacing = x.spacing + y.spacing > 0 ? x.spacing + y.spacing : options.cell_metres;
  raster.extent = Rectangle{x.edges(usual_spacing), y.edges(usual_spacing)};
  raster.in_degrees = table.headings.at(1).starts_with("lat") || table.units.at(1).starts_with("d") ||
                      table.units.at(1) == "°" || is_beside_degrees(path);
  raster.says_depth = table.headings.at(2) == "depth";
  return raster;
}

}  // namespace warpglass
