// What heat, wave and advection share. Each quantity is one plane of a Grid, with its border of ghost cells.
#pragma once

#include "compute/numerics/grid_kernels.h"

KERNEL void paint(Item item, Grid grid, Patch patch, float amount, GLOBAL float* plane) {
  plane[cell_index(grid, item.x, item.y)] += amount * patch_weight(patch, item.x, item.y);
}

/// Leaves out the ghosts. Where `gate` is zero the field has no value; it may be null.
KERNEL void plane_to_field(Item item, Grid grid, GLOBAL const float* plane, GLOBAL const float* gate,
                           GLOBAL float* values) {
  const Index i = cell_index(grid, item.x, item.y);
  values[field_index(grid, item)] = gate && gate[i] == 0.0F ? not_a_number() : plane[i];
}
