// The heat equation: ∂u/∂t = κ(∂²u/∂x² + ∂²u/∂y²).
#pragma once

#include "compute/numerics/grid_kernels.h"

/// Each cell becomes a weighted mean of itself and its four neighbours, which get the weights κ·dt/dx² and
/// κ·dt/dy². Once those leave the cell a negative weight, a chequerboard grows with every step.
__device__ inline void conduct_heat(ThreadIndex thread, Grid grid, float weight_x, float weight_y,
                                    const float* u, float* u_next) {
  const Index i = cell_index(grid, thread.x, thread.y);
  // The second differences leave out their 1/dx² and 1/dy², which are in the weights.
  const float d2u_dx2 = (u[i + 1] - u[i]) - (u[i] - u[i - 1]);
  const float d2u_dy2 = (u[i + grid.pitch] - u[i]) - (u[i] - u[i - grid.pitch]);
  u_next[i] = u[i] + (weight_x * d2u_dx2 + weight_y * d2u_dy2);
}
