// The wave equation: ∂²u/∂t² = c²(∂²u/∂x² + ∂²u/∂y²).
#pragma once

#include "compute/finite_volume/grid_kernels.h"

/// The leapfrog scheme uⁿ⁺¹ = 2uⁿ − uⁿ⁻¹ + (c·dt)²∇²uⁿ, keeping the velocity (uⁿ − uⁿ⁻¹)/dt in place of uⁿ⁻¹.
/// Then the step may change: `kick` is the mean of this step and the last. For the first that is half a step,
/// which is Taylor's series.
KERNEL void move_membrane(Item item, Grid grid, float kick, float dt, GLOBAL const float* speed,
                          GLOBAL const float* u, GLOBAL float* velocity, GLOBAL float* next) {
  const Index i = cell_index(grid, item.x, item.y);
  const float bend_x = ((u[i + 1] - u[i]) - (u[i] - u[i - 1])) * grid.inverse_dx * grid.inverse_dx;
  const float bend_y =
      ((u[i + grid.pitch] - u[i]) - (u[i] - u[i - grid.pitch])) * grid.inverse_dy * grid.inverse_dy;
  velocity[i] += kick * speed[i] * speed[i] * (bend_x + bend_y);
  next[i] = u[i] + dt * velocity[i];
}

/// A wave that is leaving has ∂u/∂n = −(∂u/∂t)/c, so an open side's ghost is set to match.
KERNEL void let_waves_out(Item item, Grid grid, Boundaries boundaries, GLOBAL const float* speed,
                          GLOBAL const float* velocity, GLOBAL float* u) {
  const Ghost ghost = ghost_of(item, grid, boundaries);
  if (!ghost.exists || ghost.kind != BOUNDARY_OPEN || speed[ghost.source] == 0.0F) return;
  const float crossing =
      fabsf(speed[ghost.source]) * (ghost.side < SIDE_BOTTOM ? grid.inverse_dx : grid.inverse_dy);
  u[ghost.index] = u[ghost.source] - velocity[ghost.source] / crossing;
}

/// Where waves have no speed, the membrane is held flat.
KERNEL void pin_membrane(Item item, Grid grid, Patch patch, GLOBAL float* speed, GLOBAL float* velocity,
                         GLOBAL float* u) {
  const Index i = cell_index(grid, item.x, item.y);
  if (patch_weight(patch, item.x, item.y) > 0.2F) speed[i] = 0.0F;
  if (speed[i] == 0.0F) velocity[i] = u[i] = 0.0F;
}
