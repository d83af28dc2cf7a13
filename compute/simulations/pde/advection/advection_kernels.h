// Advection: ∂q/∂t + u ∂q/∂x + v ∂q/∂y = 0. The exact answer only moves, so every change of shape is error.
#pragma once

#include "compute/numerics/grid_kernels.h"

enum { SLOPE_UPWIND, SLOPE_LAX_WENDROFF, SLOPE_MINMOD, SLOPE_MC, SLOPE_SUPERBEE };

/// The schemes differ only in the slope that they give a cell. With no slope, upwind smears. With the
/// downwind slope, Lax–Wendroff is second order, but rings at a jump. A limiter gives no slope at a peak, and
/// elsewhere as much as is safe.
__device__ inline float slope_of(int scheme, float upwind, float downwind) {
  const float smaller = min_of(fabsf(upwind), fabsf(downwind));
  const float larger = max_of(fabsf(upwind), fabsf(downwind));
  const float wanted =
      scheme == SLOPE_MINMOD ? smaller : (scheme == SLOPE_MC ? 0.5F * (smaller + larger) : larger);
  // The signs are compared directly, since the product of two tiny values would round to zero.
  const float limited =
      (upwind > 0.0F) == (downwind > 0.0F) ? copysignf(min_of(wanted, 2.0F * smaller), upwind) : 0.0F;
  return scheme == SLOPE_UPWIND ? 0.0F : (scheme == SLOPE_LAX_WENDROFF ? downwind : limited);
}

/// One step along one axis, on which neighbouring cells are `stride` floats apart.
__device__ inline void advect_along_axis(ThreadIndex thread, Grid grid, int scheme, Index stride,
                                         float dt_over_dx, const float* velocity, const float* q,
                                         float* q_next) {
  const Index i = cell_index(grid, thread.x, thread.y);
  const float courant = fabsf(velocity[i]) * dt_over_dx;
  const Index downwind = velocity[i] > 0.0F ? stride : -stride;
  const float dq_downwind = q[i + downwind] - q[i];
  const float dq_upwind = q[i] - q[i - downwind];
  const float dq_far_upwind = q[i - downwind] - q[i - 2 * downwind];
  const float correction =
      0.5F * (1.0F - courant) *
      (slope_of(scheme, dq_upwind, dq_downwind) - slope_of(scheme, dq_far_upwind, dq_upwind));
  q_next[i] = q[i] - courant * (dq_upwind + correction);
}

/// Puts back what advect_along_axis carried through the walls at the two ends of each line, so that a flow
/// into a wall heaps up there. It uses the velocity at the wall itself, which is zero for a flow along the
/// wall.
__device__ inline void stop_at_walls(ThreadIndex thread, Grid grid, Boundaries sides, int along_x,
                                     float dt_over_dx, const float* velocity, const float* q, float* q_next) {
  const int count = along_x ? grid.columns : grid.rows;
  for (int end = 0; end < 2; ++end) {
    if (sides.kind[(along_x ? SIDE_LEFT : SIDE_BOTTOM) + end] != BOUNDARY_WALL) continue;
    const Index i = along_x ? cell_index(grid, end * (count - 1), thread.x)
                            : cell_index(grid, thread.x, end * (count - 1));
    const Index inwards = (Index)(1 - 2 * end) * (along_x ? 1 : grid.pitch);
    const float u_cell = velocity[i];
    const float u_wall = min_of(max_of(1.5F * u_cell - 0.5F * velocity[i + inwards], min_of(u_cell, 0.0F)),
                                max_of(u_cell, 0.0F));
    q_next[i] += (float)(2 * end - 1) * u_wall * dt_over_dx * q[i];
  }
}
