// The shallow-water equations for depth h and discharges hu, hv over a bed B, whose surface is w = h + B:
//   ∂h/∂t  + ∂(hu)/∂x           + ∂(hv)/∂y           = rain
//   ∂hu/∂t + ∂(hu² + gh²/2)/∂x  + ∂(huv)/∂y          = −gh ∂B/∂x − friction
//   ∂hv/∂t + ∂(huv)/∂x          + ∂(hv² + gh²/2)/∂y  = −gh ∂B/∂y − friction
// This file has the variables. A time step is one or more stages, each a pass over the grid.
// A stage then reconstructs and predicts each cell (hancock_kernels.h), takes a
// flux through each face (hydrostatic_flux_kernels.h), and updates the cell (update_kernels.h).
// stage_kernels.h and the two march_water files arrange those parts in three different ways.
#pragma once

#include "compute/numerics/finite_volume/minmod_kernels.h"
#include "compute/numerics/finite_volume/runge_kutta_kernels.h"

/// The bed of a cell that the terrain has no data for: a wall that no water climbs.
#define WALL_HEIGHT 1e18F

/// The constants of a run.
typedef struct {
  float g;
  float dry_depth;  ///< Water no deeper than this stays where it is.
  float friction;   ///< Manning's g·n². It is 1 if a map holds each cell's own value.
  /// One where there is a map of friction, or of rain. Otherwise zero.
  int has_friction_map, has_rain_map;
  /// The fraction of its water that a cell may lose in a stage. Past the stable CFL number there is no such
  /// limit, so that an unstable run blows up, and does not give a plausible but wrong answer.
  float max_drain_fraction;
  /// Steps in the bed lower than this are ignored at a face. It is zero in a well-balanced run. At
  /// WALL_HEIGHT / 2, every step but a wall is ignored, and the scheme is not well balanced.
  float min_bed_step;
} WaterConstants;

/// What a stage needs to know of its step.
typedef struct {
  Step step;
  float dx_over_dt, dy_over_dt;
  float dither;  ///< See add_dithered.
} WaterStep;

/// The fractional parts of the golden ratio, √2 and √3, times 2³². Multiples of such a number spread evenly
/// over their range, however few there are. Each rounding in a step uses a different one, so that they are
/// not correlated.
// NOLINTBEGIN(modernize-macro-to-enum): they are too large for an enum of OpenCL C.
#define DITHER_OF_FIRST_STAGE 2654435769U
#define DITHER_OF_SECOND_STAGE 1779033703U
#define DITHER_OF_SOURCES 3144134277U
// NOLINTEND(modernize-macro-to-enum)

/// A relative offset, from −½ to ½ of a unit in a float's last place.
__device__ inline float dither_of(unsigned step, unsigned multiplier) {
  return ((float)((step * multiplier) >> 16) - 32767.5F) * (1.0F / 65536.0F / 8388608.0F);
}

__device__ inline WaterStep water_step(GLOBAL_MEM const Clock* clock, Stage stage) {
  const WaterStep result = {
      clock->step, 1.0F / max_of(clock->step.dt_over_dx, 1e-20F),
      1.0F / max_of(clock->step.dt_over_dy, 1e-20F),
      dither_of(clock->count, stage.averages ? DITHER_OF_SECOND_STAGE : DITHER_OF_FIRST_STAGE)};
  return result;
}

/// The conserved variables. The state has a plane for each, and the bed has its own, since no step changes
/// it.
typedef struct {
  float h, hu, hv;
} WaterState;

__device__ inline WaterState load_water(Grid grid, GLOBAL_MEM const float* state, Index i) {
  const WaterState q = {state[i], state[grid.plane_size + i], state[2 * grid.plane_size + i]};
  return q;
}

__device__ inline void store_water(Grid grid, GLOBAL_MEM float* state, Index i, WaterState q) {
  state[i] = q.h;
  state[grid.plane_size + i] = q.hu;
  state[2 * grid.plane_size + i] = q.hv;
}

/// The primitive variables.
typedef struct {
  float h, u, v, bed;
} WaterPrimitive;

__device__ inline WaterPrimitive water_primitive(WaterConstants water, WaterState q, float bed) {
  // A dry cell has no discharge, so its velocity comes out as zero.
  const float inverse_h = 1.0F / max_of(q.h, water.dry_depth);
  const WaterPrimitive cell = {q.h, q.hu * inverse_h, q.hv * inverse_h, bed};
  return cell;
}

/// How many cells this cell's fastest wave crosses in a second, as a float's bits, which atomicMax can
/// compare. It is zero for a dry cell, and NaN for a negative depth.
__device__ inline unsigned water_rate(Grid grid, WaterConstants water, WaterPrimitive cell) {
  const unsigned rate = crossing_rate(grid, cell.u, cell.v, sqrtf(water.g * cell.h));
  return __float_as_uint(cell.h) > __float_as_uint(water.dry_depth) ? rate : 0U;
}
