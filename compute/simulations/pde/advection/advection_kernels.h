// Advection: ∂q/∂t + u ∂q/∂x + v ∂q/∂y = 0. The exact answer only moves, so every change of shape is error.
#pragma once

#include "compute/numerics/grid_kernels.h"

enum { SLOPE_UPWIND, SLOPE_LAX_WENDROFF, SLOPE_MINMOD, SLOPE_MC, SLOPE_SUPERBEE };

/// The schemes differ only in the slope that they give a cell. With none it smears. With the one downwind it
/// is second order, but rings at a jump. A limiter takes none at a peak, and elsewhere as much as is safe.
__device__ inline float slope_of(int scheme, float upwind, float downwind) {
  const float gentle = min_of(fabsf(upwind), fabsf(downwind));
  const float steep = max_of(fabsf(upwind), fabsf(downwind));
  const float wanted =
      scheme == SLOPE_MINMOD ? gentle : (scheme == SLOPE_MC ? 0.5F * (gentle + steep) : steep);
  // Not by the sign of their product, which small enough values would round to zero.
  const float limited =
      (upwind > 0.0F) == (downwind > 0.0F) ? copysignf(min_of(wanted, 2.0F * gentle), upwind) : 0.0F;
  return scheme == SLOPE_UPWIND ? 0.0F : (scheme == SLOPE_LAX_WENDROFF ? downwind : limited);
}

/// Along one axis, whose neighbours lie `next` apart.
__device__ inline void carry_along(ThreadIndex thread, Grid grid, int scheme, Index next, float dt_over_dx,
                                   const float* velocity, const float* q, float* moved) {
  const Index i = cell_index(grid, thread.x, thread.y);
  const float courant = fabsf(velocity[i]) * dt_over_dx;
  const Index downwind = velocity[i] > 0.0F ? next : -next;
  const float ahead = q[i + downwind] - q[i];
  const float behind = q[i] - q[i - downwind];
  const float far_behind = q[i - downwind] - q[i - 2 * downwind];
  const float correction =
      0.5F * (1.0F - courant) * (slope_of(scheme, behind, ahead) - slope_of(scheme, far_behind, behind));
  moved[i] = q[i] - courant * (behind + correction);
}

/// Undoes what carry_along took through the walls at the two ends of each line, so that a flow into a wall
/// heaps up there. The speed that counts is that at the wall itself, which is zero for a flow along it.
__device__ inline void stop_at_walls(ThreadIndex thread, Grid grid, Boundaries sides, int along_x,
                                     float dt_over_dx, const float* velocity, const float* q, float* moved) {
  const int count = along_x ? grid.columns : grid.rows;
  for (int end = 0; end < 2; ++end) {
    if (sides.kind[(along_x ? SIDE_LEFT : SIDE_BOTTOM) + end] != BOUNDARY_WALL) continue;
    const Index i = along_x ? cell_index(grid, end * (count - 1), thread.x)
                            : cell_index(grid, thread.x, end * (count - 1));
    const Index inwards = (Index)(1 - 2 * end) * (along_x ? 1 : grid.pitch);
    const float own = velocity[i];
    const float at_wall =
        min_of(max_of(1.5F * own - 0.5F * velocity[i + inwards], min_of(own, 0.0F)), max_of(own, 0.0F));
    moved[i] += (float)(2 * end - 1) * at_wall * dt_over_dx * q[i];
  }
}
