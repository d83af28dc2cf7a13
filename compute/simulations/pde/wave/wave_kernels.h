// The wave equation: ∂²u/∂t² = c²(∂²u/∂x² + ∂²u/∂y²).
#pragma once

#include "compute/numerics/grid_kernels.h"

/// A wave that is leaving has ∂u/∂n = −(∂u/∂t)/c, which acts on the edge cell as a drag of c/dx. This is the
/// sum of 1/dx over a cell's open faces.
__device__ inline float open_face_factor(ThreadIndex thread, Grid grid, Boundaries sides) {
  const int along_x = ((thread.x == 0) & (sides.kind[0] == BOUNDARY_OPEN)) +
                      ((thread.x == grid.columns - 1) & (sides.kind[1] == BOUNDARY_OPEN));
  const int along_y = ((thread.y == 0) & (sides.kind[2] == BOUNDARY_OPEN)) +
                      ((thread.y == grid.rows - 1) & (sides.kind[3] == BOUNDARY_OPEN));
  return (float)along_x * grid.inverse_dx + (float)along_y * grid.inverse_dy;
}

/// The leapfrog scheme uⁿ⁺¹ = 2uⁿ − uⁿ⁻¹ + (c·dt)²∇²uⁿ. It keeps du_dt = (uⁿ − uⁿ⁻¹)/dt in place of uⁿ⁻¹, so
/// that the time step may change: `mean_dt` is the mean of this step and the last. In the first step that is
/// dt/2, which agrees with Taylor's series.
__device__ inline void move_membrane(ThreadIndex thread, Grid grid, Boundaries sides, float mean_dt, float dt,
                                     const float* c, const float* u, float* du_dt, float* u_next) {
  const Index i = cell_index(grid, thread.x, thread.y);
  const float d2u_dx2 = (u[i + 1] - u[i]) - (u[i] - u[i - 1]);
  const float d2u_dy2 = (u[i + grid.pitch] - u[i]) - (u[i] - u[i - grid.pitch]);
  // The second differences still lack their 1/dx² and 1/dy². Each c/dx is multiplied by the time step first,
  // which gives a number near 1 in any units.
  const float c_over_dx = c[i] * grid.inverse_dx;
  const float c_over_dy = c[i] * grid.inverse_dy;
  const float du_dt_change =
      mean_dt * c_over_dx * c_over_dx * d2u_dx2 + mean_dt * c_over_dy * c_over_dy * d2u_dy2;
  // Half the drag is on the new velocity, or it would shorten the stable step.
  const float drag = 0.5F * mean_dt * (fabsf(c[i]) * open_face_factor(thread, grid, sides));
  du_dt[i] = ((1.0F - drag) * du_dt[i] + du_dt_change) / (1.0F + drag);
  u_next[i] = u[i] + dt * du_dt[i];
}

/// Where waves have no speed, the membrane is held flat.
__device__ inline void pin_membrane(ThreadIndex thread, Grid grid, Footprint footprint, float* c,
                                    float* du_dt, float* u) {
  const Index i = cell_index(grid, thread.x, thread.y);
  if (footprint_weight(footprint, thread.x, thread.y) > 0.2F) c[i] = 0.0F;
  if (c[i] == 0.0F) du_dt[i] = u[i] = 0.0F;
}
