// The wave equation: ∂²u/∂t² = c²(∂²u/∂x² + ∂²u/∂y²).
#pragma once

#include "compute/numerics/grid_kernels.h"

/// A wave that is leaving has ∂u/∂n = −(∂u/∂t)/c, which acts on the edge cell as a drag of c/dx. This is the
/// sum of 1/dx over a cell's open faces.
__device__ inline float openness(ThreadIndex thread, Grid grid, Boundaries sides) {
  const int along_x = ((thread.x == 0) & (sides.kind[0] == BOUNDARY_OPEN)) +
                      ((thread.x == grid.columns - 1) & (sides.kind[1] == BOUNDARY_OPEN));
  const int along_y = ((thread.y == 0) & (sides.kind[2] == BOUNDARY_OPEN)) +
                      ((thread.y == grid.rows - 1) & (sides.kind[3] == BOUNDARY_OPEN));
  return (float)along_x * grid.inverse_dx + (float)along_y * grid.inverse_dy;
}

/// The leapfrog scheme uⁿ⁺¹ = 2uⁿ − uⁿ⁻¹ + (c·dt)²∇²uⁿ, keeping the velocity (uⁿ − uⁿ⁻¹)/dt in place of uⁿ⁻¹.
/// Then the step may change: `kick` is the mean of this step and the last. For the first that is half a step,
/// which is Taylor's series.
__device__ inline void move_membrane(ThreadIndex thread, Grid grid, Boundaries sides, float kick, float dt,
                                     const float* speed, const float* u, float* velocity, float* next) {
  const Index i = cell_index(grid, thread.x, thread.y);
  const float bend_x = (u[i + 1] - u[i]) - (u[i] - u[i - 1]);
  const float bend_y = (u[i + grid.pitch] - u[i]) - (u[i] - u[i - grid.pitch]);
  // Each is multiplied by the step first, which gives a number near 1 in any units.
  const float rate_x = speed[i] * grid.inverse_dx;
  const float rate_y = speed[i] * grid.inverse_dy;
  const float push = kick * rate_x * rate_x * bend_x + kick * rate_y * rate_y * bend_y;
  // Half the drag is on the new velocity, or it would shorten the stable step.
  const float drag = 0.5F * kick * (fabsf(speed[i]) * openness(thread, grid, sides));
  velocity[i] = ((1.0F - drag) * velocity[i] + push) / (1.0F + drag);
  next[i] = u[i] + dt * velocity[i];
}

/// Where waves have no speed, the membrane is held flat.
__device__ inline void pin_membrane(ThreadIndex thread, Grid grid, Patch patch, float* speed, float* velocity,
                                    float* u) {
  const Index i = cell_index(grid, thread.x, thread.y);
  if (patch_weight(patch, thread.x, thread.y) > 0.2F) speed[i] = 0.0F;
  if (speed[i] == 0.0F) velocity[i] = u[i] = 0.0F;
}
