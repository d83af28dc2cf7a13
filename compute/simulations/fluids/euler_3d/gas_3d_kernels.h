// The kernels that only a 3D gas needs: those for its ghost cells and its fields. Its stages are in
// euler/kernels/.
#pragma once

#include "compute/simulations/fluids/euler/kernels/grid_3d_kernels.h"

enum { GAS_3D_PLANES = 5 };

/// The kinds of the low and the high side along each axis.
typedef struct {
  int kind[6];
} Boundaries3D;

/// thread.x runs along a row of a side, and thread.y through the sides from `first_side` on, with `longest`
/// rows for each. A thread fills a line of `depth` ghost cells.
__device__ inline void fill_ghosts_3d(ThreadIndex thread, Grid3D grid, Boundaries3D sides, int first_side,
                                      int longest, int depth, float* state) {
  const int side = first_side + thread.y / longest;
  const int row = thread.y % longest;
  const int axis = side / 2;
  const int kind = sides.kind[side];
  if (thread.x >= (axis == 0 ? grid.rows : grid.columns) || row >= (axis == 2 ? grid.rows : grid.layers) ||
      kind == BOUNDARY_FIXED)
    return;

  const int count = axis == 0 ? grid.columns : (axis == 1 ? grid.rows : grid.layers);
  const Index stride = axis == 0 ? 1 : (axis == 1 ? grid.pitch : grid.layer_size);
  const Index line = cell_index_3d(grid, axis == 0 ? 0 : thread.x,
                                   axis == 0 ? thread.x : (axis == 1 ? 0 : row), axis == 2 ? 0 : row);
  for (int layer = 0; layer < depth; ++layer) {
    const int inside = source_of_ghost(kind, layer, count);
    Conserved3D q = load_3d(grid, state, line + stride * (side % 2 == 0 ? inside : count - 1 - inside));
    if (kind == BOUNDARY_WALL && axis == AXIS_X) q.rho_u = -q.rho_u;
    if (kind == BOUNDARY_WALL && axis == AXIS_Y) q.rho_v = -q.rho_v;
    if (kind == BOUNDARY_WALL && axis == AXIS_Z) q.rho_w = -q.rho_w;
    store_3d(grid, state, line + stride * (side % 2 == 0 ? -1 - layer : count + layer), q);
  }
}

/// These are in the order of the simulation's list of fields. The last two are only summed, and are zero in
/// an obstacle.
enum {
  GAS_3D_DENSITY,
  GAS_3D_PRESSURE,
  GAS_3D_MACH,
  GAS_3D_SCHLIEREN,
  GAS_3D_U,
  GAS_3D_V,
  GAS_3D_W,
  GAS_3D_MASS,
  GAS_3D_ENERGY
};

/// A derivative by central differences, or by one-sided ones at an edge.
__device__ inline float gradient_along(GLOBAL_MEM const float* rho, Index stride, int index, int count,
                                       float inverse_spacing) {
  const int before = index > 0 ? 1 : 0;
  const int after = index + 1 < count ? 1 : 0;
  return (rho[after * stride] - rho[-before * stride]) * (before + after == 2 ? 0.5F : 1.0F) *
         inverse_spacing;
}

__device__ inline void gas_field_3d(ThreadIndex thread, Grid3D grid, Gas gas, int field, const float* state,
                                    float* values) {
  const Index i = index_of_thread(grid, thread);
  const Conserved3D q = load_3d(grid, state, i);
  const Primitive3D cell = to_primitive_3d(gas, 1, q);
  float value = cell.rho;
  if (field == GAS_3D_PRESSURE) value = cell.p;
  if (field == GAS_3D_MACH)
    value =
        sqrtf((square(cell.u_n) + square(cell.u_t1) + square(cell.u_t2)) * cell.rho / (gas.gamma * cell.p));
  if (field == GAS_3D_U) value = cell.u_n;
  if (field == GAS_3D_V) value = cell.u_t2;
  if (field == GAS_3D_W) value = cell.u_t1;
  if (field == GAS_3D_ENERGY) value = q.E;
  if (field == GAS_3D_SCHLIEREN) {
    value = sqrtf(
        square(gradient_along(state + i, 1, thread.x, grid.columns, grid.inverse_dx)) +
        square(gradient_along(state + i, grid.pitch, thread.y % grid.rows, grid.rows, grid.inverse_dy)) +
        square(
            gradient_along(state + i, grid.layer_size, thread.y / grid.rows, grid.layers, grid.inverse_dz)));
  }
  if (cell.solid > 0.0F) value = field >= GAS_3D_MASS ? 0.0F : not_a_number();
  values[(Index)thread.y * grid.columns + thread.x] = value;
}
