// What heat, wave and advection share. Each quantity is one plane of a Grid, with its border of ghost cells.
#pragma once

#include "compute/numerics/grid_kernels.h"

__device__ inline void paint(ThreadIndex thread, Grid grid, Patch patch, float amount, float* plane) {
  plane[cell_index(grid, thread.x, thread.y)] += amount * patch_weight(patch, thread.x, thread.y);
}

/// Leaves out the ghosts. Where `gate` is zero the field has no value; it may be null.
__device__ inline void plane_to_field(ThreadIndex thread, Grid grid, const float* plane, const float* gate,
                                      float* values) {
  const Index i = cell_index(grid, thread.x, thread.y);
  values[field_index(grid, thread)] = gate && gate[i] == 0.0F ? not_a_number() : plane[i];
}
