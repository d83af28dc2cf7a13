// The portable shallow-water stage, in its plainest form. Each cell has a thread, which computes for itself
// all that its four faces need.
#pragma once

#include "compute/simulations/fluids/shallow_water/kernels/boundary_limit_kernels.h"
#include "compute/simulations/fluids/shallow_water/kernels/dry_tile_kernels.h"
#include "compute/simulations/fluids/shallow_water/kernels/flood_kernels.h"
#include "compute/simulations/fluids/shallow_water/kernels/update_kernels.h"

/// Everything that a stage reads. It is passed by pointer, since a CPU's compiler will not vectorise a loop
/// that copies so much.
typedef struct {
  Grid grid;
  WaterConstants water;
  Stage stage;
  WaterStep now;
  float rain;
  GLOBAL_MEM const float* from;
  GLOBAL_MEM const float* bed;
  GLOBAL_MEM const float* friction_map;
  GLOBAL_MEM const float* rain_map;
} StageInput;

__device__ inline WaterPrimitive cell_at(const StageInput* in, Index i) {
  return water_primitive(in->water, load_water(in->grid, in->from, i), in->bed[i]);
}

/// A cell with all that is needed for its faces.
typedef struct {
  Predicted cell;
  WaterSlopes x, y;
} Reconstruction;

__device__ inline Reconstruction reconstruct(const StageInput* in, Index i) {
  const WaterPrimitive here = cell_at(in, i);
  const WaterSlopes x = water_slopes(cell_at(in, i - 1), here, cell_at(in, i + 1), in->stage.theta);
  const WaterSlopes y =
      water_slopes(cell_at(in, i - in->grid.pitch), here, cell_at(in, i + in->grid.pitch), in->stage.theta);
  const WaterSources sources = sources_at(in->water, in->rain, in->friction_map, in->rain_map, i, here.bed);
  const float drag = manning_drag(in->water, sources.friction, here.h);
  const Reconstruction result = {
      predict(in->water, in->now, in->stage.predicts, 1, drag, sources.rain, here, x, y), x, y};
  return result;
}

__device__ inline Reconstruction reconstruct_at(const StageInput* in, GLOBAL_MEM const float* inflows, int x,
                                                int y) {
  Reconstruction result = reconstruct(in, cell_index(in->grid, x, y));
  result.cell = apply_boundary_limits(in->grid, inflows, x, y, result.cell);
  return result;
}

__device__ inline WaterFlux x_flux(const StageInput* in, Reconstruction west, Reconstruction east) {
  return water_flux(in->water, east_face(west.cell, west.x), west_face(east.cell, east.x),
                    in->now.step.min_speed_x);
}

__device__ inline WaterFlux y_flux(const StageInput* in, Reconstruction south, Reconstruction north) {
  return water_flux(in->water, north_face(south.cell, south.y), south_face(north.cell, north.y),
                    in->now.step.min_speed_y);
}

/// Selects member by member with ?:, since a branch would stop a CPU's loop from vectorising.
__device__ inline WaterState select_water(int is_first, WaterState first, WaterState second) {
  const WaterState chosen = {is_first ? first.h : second.h, is_first ? first.hu : second.hu,
                             is_first ? first.hv : second.hv};
  return chosen;
}

__device__ inline void advance_cell(const StageInput* in, GLOBAL_MEM const float* inflows, int x, int y,
                                    GLOBAL_MEM float* to) {
  const Index i = cell_index(in->grid, x, y);
  const Reconstruction here = reconstruct_at(in, inflows, x, y);
  WaterState partial =
      add_x_fluxes(in->now, here.cell, x_flux(in, reconstruct_at(in, inflows, x - 1, y), here),
                   x_flux(in, here, reconstruct_at(in, inflows, x + 1, y)));
  partial = add_y_fluxes(in->now, partial, y_flux(in, reconstruct_at(in, inflows, x, y - 1), here),
                         y_flux(in, here, reconstruct_at(in, inflows, x, y + 1)));
  const WaterState before = load_water(in->grid, in->from, i);
  const WaterState q_start = load_water(in->grid, to, i);
  const WaterSources sources = sources_at(in->water, in->rain, in->friction_map, in->rain_map, i, in->bed[i]);
  partial = apply_friction(in->water, in->now, sources.friction, before.h,
                           add_rain(in->now, sources.rain, partial));
  const WaterState after = finish_stage(in->water, in->now, in->stage.averages, before.h, partial, q_start);
  // A step that was queued but not taken only copies. After a blow-up nothing changes, so the bad cell can be
  // found.
  store_water(
      in->grid, to, i,
      select_water(in->now.step.failed, q_start, select_water(in->now.step.dt == 0.0F, before, after)));
}

/// One stage of every cell.
__device__ inline void water_stage(ThreadIndex thread, Grid grid, WaterConstants water, Stage stage,
                                   const Clock* clock, const float* rain, const float* from, const float* bed,
                                   const float* friction_map, const float* rain_map, const float* inflows,
                                   float* to) {
  const StageInput input = {grid, water,        stage,   water_step(clock, stage), *rain, from,
                            bed,  friction_map, rain_map};
  const StageInput* in = &input;
  advance_cell(in, inflows, thread.x, thread.y, to);
}

/// Like water_stage, but a thread in a dry tile returns at once. scan_water_tiles then completes the flags.
__device__ inline void water_stage_in_wet_tiles(ThreadIndex thread, Grid grid, WaterConstants water,
                                                Stage stage, const Clock* clock, const float* rain,
                                                const float* from, const float* bed,
                                                const float* friction_map, const float* rain_map,
                                                const float* inflows, float* to, Tiling tiling,
                                                const unsigned* from_flags, unsigned* to_flags) {
  const TilePlan plan =
      plan_tile(tiling, stage, *rain, from_flags, thread.x / tiling.columns, thread.y / tiling.rows);
  if (thread.x % tiling.columns == 0 && thread.y % tiling.rows == 0)
    to_flags[tile_of(tiling, thread.x, thread.y)] = plan.flags;
  if (plan.is_computed)
    water_stage(thread, grid, water, stage, clock, rain, from, bed, friction_map, rain_map, inflows, to);
}

/// What scan_water_tiles does, besides setting the tiles' flags.
enum { SCAN_MAX_RATE = 1, SCAN_FLOOD_MAPS = 2, SCAN_CHANGED_TILES_ONLY = 4 };

/// Sets the flags of wet tiles, and may also find the largest crossing rate and update the flood maps. This
/// is a launch of its own, since an atomic would stop a CPU from vectorising the stage. Each thread takes one
/// column of one tile.
__device__ inline void scan_water_tiles(ThreadIndex thread, Grid grid, WaterConstants water, Tiling tiling,
                                        int tasks, const Clock* clock, const float* state, unsigned* flags,
                                        float* maps, unsigned* max_rate) {
  GLOBAL_MEM unsigned* own_flags = flags + tile_of(tiling, thread.x, thread.y * tiling.rows);
  if ((tasks & SCAN_CHANGED_TILES_ONLY) && !(*own_flags & TILE_CHANGED)) return;
  unsigned rate = 0;
  unsigned wet = 0;
  for (int y = thread.y * tiling.rows; y < (thread.y + 1) * tiling.rows && y < grid.rows; ++y) {
    const WaterPrimitive cell =
        water_primitive(water, load_water(grid, state, cell_index(grid, thread.x, y)), 0.0F);
    const unsigned own = water_rate(grid, water, cell);
    rate = own > rate ? own : rate;
    if (tiling.skips && cell.h > water.dry_depth) wet |= wet_flags(tiling, thread.x, y);
    if (!(tasks & SCAN_FLOOD_MAPS)) continue;
    const Index i = flood_index(grid, thread.x, y);
    store_record(flood_plane(grid), maps, i,
                 updated_record(load_record(flood_plane(grid), maps, i), cell, clock->time.high));
  }
  if (wet != 0) atomicOr(own_flags, wet);
  if ((tasks & SCAN_MAX_RATE) && rate != 0) atomicMax(max_rate, rate);
}

/// The face on the low side of a cell, through which the flow is counted.
typedef struct {
  int x, y;
  int is_along_y;  ///< Whether the flow through it is along y.
  /// It is negative to count the flow the other way, and zero for an entry that only pads a row.
  float width;
} CountedFace;

/// Computes the discharge through chosen faces, exactly as the stage does. After the last stage, `discharges`
/// holds the step's mean.
__device__ inline void count_discharges(ThreadIndex thread, Grid grid, WaterConstants water, Stage stage,
                                        const Clock* clock, const float* rain, const float* from,
                                        const float* bed, const float* friction_map, const float* rain_map,
                                        const float* inflows, int row_length, const CountedFace* faces,
                                        float* discharges) {
  const int index = thread.y * row_length + thread.x;
  const CountedFace face = faces[index];
  const StageInput input = {grid, water,        stage,   water_step(clock, stage), *rain, from,
                            bed,  friction_map, rain_map};
  const StageInput* in = &input;
  const Reconstruction low =
      reconstruct_at(in, inflows, face.x - 1 + face.is_along_y, face.y - face.is_along_y);
  const Reconstruction high = reconstruct_at(in, inflows, face.x, face.y);
  const float along_x = x_flux(in, low, high).mass;
  const float along_y = y_flux(in, low, high).mass;
  const float discharge = face.width * (face.is_along_y ? along_y : along_x);
  const float first_stage = discharges[index];
  discharges[index] = stage.averages ? 0.5F * (first_stage + discharge) : discharge;
}
