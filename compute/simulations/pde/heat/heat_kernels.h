// The heat equation: ∂u/∂t = κ(∂²u/∂x² + ∂²u/∂y²).
#pragma once

#include "compute/numerics/grid_kernels.h"

/// Each cell becomes a weighted mean of itself and its four neighbours, which get the weights κ·dt/dx² and
/// κ·dt/dy². Once those leave the cell a negative weight, a chequerboard grows with every step.
__device__ inline void conduct_heat(ThreadIndex thread, Grid grid, float weight_x, float weight_y,
                                    const float* u, float* next) {
  const Index i = cell_index(grid, thread.x, thread.y);
  const float bend_x = (u[i + 1] - u[i]) - (u[i] - u[i - 1]);
  const float bend_y = (u[i + grid.pitch] - u[i]) - (u[i] - u[i - grid.pitch]);
  next[i] = u[i] + (weight_x * bend_x + weight_y * bend_y);
}
