#include "compute/shallow_water/basin.h"

#include <cmath>
#include <format>

#include "compute/core/error.h"
#include "compute/finite_volume/grid_solver.h"
#include "compute/io/data_files.h"
#include "compute/shallow_water/ground.h"

namespace warpglass {
namespace {

const std::vector<std::pair<std::string, double>> level_units{
    {"m", 1}, {"cm", 1e-2}, {"mm", 1e-3}, {"ft", 0.3048}};

/// Where a grid has no data, a formula of it has no value. For a bed that is a wall, and for a surface dry
/// land.
bool may_have_gaps(const char* key, const FormulaText& formula, const Definitions& definitions) {
  return !definitions.files.empty() && place_formula(key, formula.text, definitions).uses_grids();
}

}  // namespace

Basin::Basin(const Device& device, const WaterSettings& settings, Definitions of_scene)
    : definitions(std::move(of_scene)) {
  lay_bed(device, settings);
  fill(settings);
  measure_waves(settings.gravity);
  blaming("wave", [&] { read_wave(settings); });
  blaming("gauges", [&] { place_gauges(settings); });
  blaming("measured", [&] { read_measured(settings); });
}

void Basin::lay_bed(const Device& device, const WaterSettings& settings) {
  if (settings.terrain.path.empty()) {
    blaming("cells", [&] { GridSolver::require_memory(device, settings.cells.x, settings.cells.y); });
    domain = {settings.cells, {settings.x, settings.y}};
    definitions.region = {domain.extent};
    bed = domain.evaluate("bed", settings.bed, definitions);
    const bool has_walls = may_have_gaps("bed", settings.bed, definitions) &&
                           !std::ranges::all_of(bed, [](double height) { return std::isnan(height); });
    for (std::size_t i = 0; i < bed.size(); ++i) {
      if (!has_walls || !std::isnan(bed[i])) domain.require("bed", bed[i], i);
    }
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
  definitions.region = {domain.extent, terrain.degrees};
  bed = terrain.resampled(domain.cells);
  if (std::ranges::all_of(bed, [](double height) { return std::isnan(height); })) {
    throw InputError("terrain", settings.terrain.path + " has no data in any cell");
  }
}

void Basin::fill(const WaterSettings& settings) {
  depth = domain.evaluate("surface", settings.surface, definitions, bed);
  u = domain.evaluate("u", settings.u, definitions, bed);
  v = domain.evaluate("v", settings.v, definitions, bed);
  const bool has_gaps = may_have_gaps("surface", settings.surface, definitions);
  heights = {unlimited, -unlimited};
  Interval wet_levels = heights;
  for (std::size_t i = 0; i < bed.size(); ++i) {
    const double surface = depth[i];
    depth[i] = surface > bed[i] ? surface - bed[i] : 0;
    if (depth[i] == 0) u[i] = v[i] = 0;
    if (std::isnan(bed[i])) continue;
    if (!has_gaps || !std::isnan(surface)) domain.require("surface", surface, i);
    domain.require("u", u[i], i);
    domain.require("v", v[i], i);
    heights = {std::min(heights.low, bed[i]), std::max(heights.high, bed[i] + depth[i])};
    if (depth[i] > 0) wet_levels = {std::min(wet_levels.low, surface), std::max(wet_levels.high, surface)};
    depth_scale = std::max(depth_scale, depth[i]);
  }
  // On a still lake this makes depth + bed exactly zero in float, so that nothing ever stirs.
  datum = depth_scale > 0 ? wet_levels.at(0.5) : heights.low;
}

void Basin::measure_waves(double gravity) {
  Interval levels{unlimited, -unlimited};
  const std::size_t columns = domain.cells.x;
  for (std::size_t i = 0; i < bed.size(); ++i) {
    if (depth[i] == 0) continue;
    levels = {std::min(levels.low, bed[i] + depth[i]), std::max(levels.high, bed[i] + depth[i])};
    wave_height = std::max(wave_height, std::sqrt((u[i] * u[i] + v[i] * v[i]) * depth[i] / gravity));
    // Water beside lower dry land is about to fall that far.
    for (const std::size_t next : {i - 1, i + 1, i - columns, i + columns}) {
      const bool is_beside =
          next < bed.size() && (next / columns == i / columns || next % columns == i % columns);
      if (is_beside && depth[next] == 0) levels.low = std::min(levels.low, bed[next]);
    }
  }
  if (levels.width() > 1e-9 * depth_scale)
    wave_height = std::max(wave_height, std::min(levels.width(), depth_scale));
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
}

void Basin::read_measured(const WaterSettings& settings) {
  if (settings.measured.path.empty()) return;
  if (gauges.empty()) throw InputError("measured levels need gauges to go with: set 'gauges' first");
  std::vector<WantedColumn> columns;
  for (std::size_t i = 1; i <= gauges.size(); ++i)
    columns.push_back({{std::format("gauge_{}", i)}, level_units, true});
  measured = read_series(settings.measured.path, columns).rows;
}

void Basin::place_gauges(const WaterSettings& settings) {
  constexpr std::size_t most_gauges = 1000;
  const std::array columns{WantedColumn{{"x", "easting"}}, WantedColumn{{"y", "northing"}}};
  const NumberRows table = read_rows(settings.gauges, columns, definitions, RowNames::wanted);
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
    const std::string& name = table.names[gauges.size()];
    gauges.push_back({place, name.empty() ? std::to_string(gauges.size() + 1) : name});
  }
}

}  // namespace warpglass
