// The kernels that heat, wave and advection share. Each quantity is one plane of a Grid, with a border of
// ghost cells.
#pragma once

#include "compute/numerics/grid_kernels.h"

/// Adds `amount` at the centre of the brush, and less towards its rim.
__device__ inline void paint(ThreadIndex thread, Grid grid, Footprint footprint, float amount, float* plane) {
  plane[cell_index(grid, thread.x, thread.y)] += amount * footprint_weight(footprint, thread.x, thread.y);
}

/// Copies a plane without its ghost cells. The field is NaN where `mask` is zero. `mask` may be null.
__device__ inline void plane_to_field(ThreadIndex thread, Grid grid, const float* plane, const float* mask,
                                      float* values) {
  const Index i = cell_index(grid, thread.x, thread.y);
  values[field_index(grid, thread)] = mask && mask[i] == 0.0F ? not_a_number() : plane[i];
}
