// Reads the terrain or evaluates the bed, fills it with water, and measures the scales that defaults follow.
#include "compute/simulations/fluids/shallow_water/initial_state.h"

#include <cmath>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/numerics/finite_volume/grid_solver.h"
#include "compute/simulations/fluids/shallow_water/ground.h"

namespace warpglass::shallow_water {
namespace {

/// A formula that reads a grid is NaN where that grid has no data. In the bed such a gap is a wall, and in
/// the surface it is dry land.
bool may_have_gaps(const char* key, const FormulaText& formula, const Definitions& definitions) {
  return !definitions.files.empty() && water_formula(key, formula.text, definitions).uses_grids();
}

}  // namespace

InitialState::InitialState(const Device& device, const WaterSettings& settings, Definitions of_scene)
    : definitions(std::move(of_scene)) {
  load_bed(device, settings);
  tables = WaterTables(settings, definitions, domain, bed);
  reports.insert(reports.end(), tables.reports.begin(), tables.reports.end());
  fill_with_water(settings);
  measure_waves(settings.gravity);
}

void InitialState::load_bed(const Device& device, const WaterSettings& settings) {
  if (settings.terrain.path.empty()) {
    with_error_key("cells", [&] { GridSolver::require_memory(device, settings.cells.x, settings.cells.y); });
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
  const TerrainOptions options = settings.terrain_options(GridSolver::cells_that_fit(device));
  const Terrain terrain =
      with_error_key("terrain", [&] { return read_terrain(settings.terrain.path, options); });
  notes = terrain.notes;
  reports.push_back({"terrain", terrain.report.text, terrain.report.columns});
  const double columns = std::max(1.0, std::round(terrain.cells.x * settings.refine));
  const double rows = std::max(1.0, std::round(terrain.cells.y * settings.refine));
  with_error_key(settings.refine > 1 ? "refine" : "terrain",
                 [&] { GridSolver::require_memory(device, columns, rows); });
  domain = {{static_cast<int>(columns), static_cast<int>(rows)}, terrain.extent};
  definitions.region = {domain.extent, terrain.georeference};
  bed = terrain.resampled(domain.cells);
  if (std::ranges::all_of(bed, [](double height) { return std::isnan(height); })) {
    throw InputError("terrain", settings.terrain.path + " has no data in any cell");
  }
}

void InitialState::fill_with_water(const WaterSettings& settings) {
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
  const auto size = [](double speed) { return std::abs(speed); };
  // Water is always in metres. Its kernels cube these, and the cubes must be floats too.
  if (heights.width() > 1e9 ||
      std::max(std::abs(std::ranges::max(u, {}, size)), std::abs(std::ranges::max(v, {}, size))) > 1e9)
    throw InputError("surface", "the water and its bed may span at most 1e9 m, and move at most 1e9 m/s");
  if (depth_scale > 0 && depth_scale < 1e-10)
    throw InputError(
        "surface",
        formatted("the water is at most {:.3g} m deep, and under 1e-10 m none can be computed", depth_scale));
  // On a still lake this makes depth + bed exactly zero in float, so that nothing ever stirs.
  datum = depth_scale > 0 ? wet_levels.at(0.5) : heights.low;
}

void InitialState::measure_waves(double gravity) {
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

}  // namespace warpglass::shallow_water
