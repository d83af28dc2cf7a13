#include "compute/shallow_water/basin.h"

#include <cmath>
#include <format>

#include "compute/core/error.h"
#include "compute/finite_volume/grid_solver.h"
#include "compute/io/table_reader.h"

namespace warpglass {
namespace {

const std::vector<std::pair<std::string, double>> level_units{
    {"m", 1}, {"cm", 1e-2}, {"mm", 1e-3}, {"ft", 0.3048}};

/// Rows of a time, and then those columns.
NumberRows read_series(const std::string& path, std::vector<WantedColumn> columns) {
  columns.insert(
      columns.begin(),
      {{"time", "t"}, {{"s", 1}, {"sec", 1}, {"seconds", 1}, {"ms", 1e-3}, {"min", 60}, {"h", 3600}}});
  NumberRows table = read_table(path, columns);
  if (table.rows.size() < 2) throw InputError(table.file + " has one row, but a series needs at least two");
  for (std::size_t i = 1; i < table.rows.size(); ++i) {
    if (table.rows[i][0] < table.rows[i - 1][0])
      throw InputError(std::format("{}: the time goes back from {} to {}", table.place_of(i),
                                   table.rows[i - 1][0], table.rows[i][0]));
  }
  return table;
}

}  // namespace

Basin::Basin(const Device& device, const WaterSettings& settings, const Definitions& definitions) {
  lay_bed(device, settings, definitions);
  fill(settings, definitions);
  blaming("wave", [&] { read_wave(settings); });
  blaming("gauges", [&] { place_gauges(settings, definitions); });
  blaming("measured", [&] { read_measured(settings); });
}

void Basin::lay_bed(const Device& device, const WaterSettings& settings, const Definitions& definitions) {
  if (settings.terrain.path.empty()) {
    blaming("cells", [&] { GridSolver::require_memory(device, settings.cells.x, settings.cells.y); });
    domain = {settings.cells, {settings.x, settings.y}};
    bed = domain.evaluate("bed", settings.bed, definitions);
    for (std::size_t i = 0; i < bed.size(); ++i) domain.require("bed", bed[i], i);
    return;
  }
  const TerrainOptions options{settings.terrain_units, settings.terrain_depths, settings.terrain_heights,
                               settings.terrain_spacing,
                               std::min(settings.terrain_cells, GridSolver::cells_that_fit(device))};
  const Terrain terrain = blaming("terrain", [&] { return read_terrain(settings.terrain.path, options); });
  notes = terrain.notes;
  const double columns = std::max(1.0, std::round(terrain.cells.x * settings.refine));
  const double rows = std::max(1.0, std::round(terrain.cells.y * settings.refine));
  blaming(settings.refine > 1 ? "refine" : "terrain",
          [&] { GridSolver::require_memory(device, columns, rows); });
  domain = {{static_cast<int>(columns), static_cast<int>(rows)}, terrain.extent};
  bed = terrain.resampled(domain.cells);
  if (std::ranges::all_of(bed, [](double height) { return std::isnan(height); })) {
    throw InputError("terrain", settings.terrain.path + " has no data in any cell");
  }
}

void Basin::fill(const WaterSettings& settings, const Definitions& definitions) {
  depth = domain.evaluate("surface", settings.surface, definitions, bed);
  u = domain.evaluate("u", settings.u, definitions, bed);
  v = domain.evaluate("v", settings.v, definitions, bed);
  heights = {unlimited, -unlimited};
  Interval wet_levels = heights;
  for (std::size_t i = 0; i < bed.size(); ++i) {
    const double surface = depth[i];
    depth[i] = surface > bed[i] ? surface - bed[i] : 0;
    if (depth[i] == 0) u[i] = v[i] = 0;
    if (std::isnan(bed[i])) continue;
    domain.require("surface", surface, i);
    domain.require("u", u[i], i);
    domain.require("v", v[i], i);
    heights = {std::min(heights.low, bed[i]), std::max(heights.high, bed[i] + depth[i])};
    if (depth[i] > 0) wet_levels = {std::min(wet_levels.low, surface), std::max(wet_levels.high, surface)};
    depth_scale = std::max(depth_scale, depth[i]);
  }
  // On a still lake this makes depth + bed exactly zero in float, so that nothing ever stirs.
  datum = depth_scale > 0 ? wet_levels.at(0.5) : heights.low;
}

void Basin::read_wave(const WaterSettings& settings) {
  const std::array sides{std::pair(settings.left, "left"), std::pair(settings.right, "right"),
                         std::pair(settings.bottom, "bottom"), std::pair(settings.top, "top")};
  const auto* side = std::ranges::find(sides, Boundary::wave, [](const auto& each) { return each.first; });
  if (settings.wave.path.empty()) {
    if (side != sides.end())
      throw InputError(side->second, "a wave boundary needs a time–level file: set 'wave' first");
    return;
  }
  const NumberRows table = read_series(
      settings.wave.path,
      {{{"level", "surface", "water surface", "water level", "eta", "elevation", "height", "stage"},
        level_units}});
  if (side == sides.end()) return;
  for (const std::vector<double>& row : table.rows) wave.push_back({row[0], row[1]});
  inflow_depth = std::max(0.0, std::ranges::max(wave, {}, &Point::y).y - heights.low);
}

void Basin::read_measured(const WaterSettings& settings) {
  if (settings.measured.path.empty()) return;
  if (gauges.empty()) throw InputError("measured levels need gauges to go with: set 'gauges' first");
  std::vector<WantedColumn> columns;
  for (std::size_t i = 1; i <= gauges.size(); ++i)
    columns.push_back({{std::format("gauge_{}", i)}, level_units, true});
  measured = read_series(settings.measured.path, columns).rows;
}

void Basin::place_gauges(const WaterSettings& settings, const Definitions& definitions) {
  constexpr std::size_t most_gauges = 1000;
  const std::array columns{WantedColumn{{"x", "easting"}}, WantedColumn{{"y", "northing"}}};
  const NumberRows table = read_rows(settings.gauges, columns, definitions);
  if (table.rows.size() > most_gauges)
    throw InputError(std::format("there may be at most {} gauges", most_gauges));
  for (const std::vector<double>& row : table.rows) {
    const Point place{row[0], row[1]};
    const std::string gauge =
        std::format("{}: the gauge at ({}, {})", table.place_of(gauges.size()), place.x, place.y);
    const auto& [x, y] = domain.extent;
    if (!domain.extent.contains(place)) {
      throw InputError(
          std::format("{} is outside the grid, which spans x {:.9g} to {:.9g} and y {:.9g} to {:.9g}", gauge,
                      x.low, x.high, y.low, y.high));
    }
    const Size cell = domain.cell_at(place);
    if (std::isnan(bed[static_cast<std::size_t>(cell.y) * domain.cells.x + cell.x])) {
      throw InputError(gauge + " is on a cell with no data");
    }
    gauges.push_back(place);
  }
}

}  // namespace warpglass
