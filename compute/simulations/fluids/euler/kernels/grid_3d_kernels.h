// How a gas lies in memory, in 2D or 3D: a plane for rho, one for each momentum, and one for E, each with a
// border of ghost cells. Gravity pulls along the last axis, which is called z here. So a 2D grid is a Grid3D
// with one row in each layer, and no y. In a launch, thread.y runs through the rows of one layer after
// another.
#pragma once

#include "compute/simulations/fluids/euler/kernels/hllc_kernels.h"

enum { AXIS_X, AXIS_Y, AXIS_Z };

typedef struct {
  Index plane_size, layer_size;  ///< Floats from one plane to the next, and from one z to the next.
  int pitch;
  int columns, rows, layers;
  float inverse_dx, inverse_dy, inverse_dz;
  int dimensions;
} Grid3D;

__device__ inline Grid3D as_grid_3d(Grid flat) {
  const Grid3D grid = {flat.plane_size, flat.pitch,      flat.pitch, flat.columns,    1,
                       flat.rows,       flat.inverse_dx, 0.0F,       flat.inverse_dy, 2};
  return grid;
}

/// The conserved variables: density, momentum density and total energy density. In 2D, rho_v is zero.
typedef struct {
  float rho, rho_u, rho_v, rho_w, E;
} Conserved3D;

__device__ inline Index cell_index_3d(Grid3D grid, int x, int y, int z) {
  return (z + GHOST_LAYERS) * grid.layer_size +
         (grid.dimensions == 3 ? (Index)(y + GHOST_LAYERS) * grid.pitch : 0) + x + GHOST_LAYERS;
}
__device__ inline Index index_of_thread(Grid3D grid, ThreadIndex thread) {
  return cell_index_3d(grid, thread.x, thread.y % grid.rows, thread.y / grid.rows);
}

__device__ inline Conserved3D load_3d(Grid3D grid, GLOBAL_MEM const float* state, Index i) {
  const Conserved3D q = {
      state[i], state[grid.plane_size + i], grid.dimensions == 3 ? state[2 * grid.plane_size + i] : 0.0F,
      state[grid.dimensions * grid.plane_size + i], state[(grid.dimensions + 1) * grid.plane_size + i]};
  return q;
}

__device__ inline void store_3d(Grid3D grid, GLOBAL_MEM float* state, Index i, Conserved3D q) {
  state[i] = q.rho;
  state[grid.plane_size + i] = q.rho_u;
  if (grid.dimensions == 3) state[2 * grid.plane_size + i] = q.rho_v;
  state[grid.dimensions * grid.plane_size + i] = q.rho_w;
  state[(grid.dimensions + 1) * grid.plane_size + i] = q.E;
}

/// The result faces along x, so its (u_n, u_t1, u_t2) are (u, w, v).
__device__ inline Primitive3D to_primitive_3d(Gas gas, int has_solids_or_gravity, Conserved3D q) {
  const int solid = has_solids_or_gravity && is_solid_mark(q.rho_u);
  q.rho_u = solid ? 0.0F : q.rho_u;
  const float inverse_rho = 1.0F / q.rho;
  const float u = q.rho_u * inverse_rho;
  const float v = q.rho_v * inverse_rho;
  const float w = q.rho_w * inverse_rho;
  const float kinetic = 0.5F * (q.rho_u * u + q.rho_v * v + q.rho_w * w);
  const Primitive3D cell = {q.rho, u, w, v, (gas.gamma - 1.0F) * (q.E - kinetic), solid ? 1.0F : 0.0F};
  return cell;
}

/// Rotates a state that faces along x, so that it faces along `axis`. Then one flux function serves every
/// axis.
__device__ inline Primitive3D rotate_to(int axis, Primitive3D cell) {
  const Primitive3D rotated = {cell.rho,
                               axis == AXIS_X ? cell.u_n : (axis == AXIS_Y ? cell.u_t2 : cell.u_t1),
                               axis == AXIS_Z ? cell.u_n : cell.u_t1,
                               axis == AXIS_Y ? cell.u_n : cell.u_t2,
                               cell.p,
                               cell.solid};
  return rotated;
}

/// How many cells this cell's fastest wave crosses in a unit of time, as a float's bits.
__device__ inline unsigned gas_rate(Grid3D grid, Gas gas, int has_solids_or_gravity, Conserved3D q) {
  const Primitive3D cell = to_primitive_3d(gas, has_solids_or_gravity, q);
  const float c = sqrtf(gas.gamma * cell.p / cell.rho);
  const unsigned x = __float_as_uint((fabsf(cell.u_n) + c) * grid.inverse_dx);
  const unsigned y = grid.dimensions == 3 ? __float_as_uint((fabsf(cell.u_t2) + c) * grid.inverse_dy) : 0;
  const unsigned z = __float_as_uint((fabsf(cell.u_t1) + c) * grid.inverse_dz);
  const unsigned horizontal = x > y ? x : y;
  return horizontal > z ? horizontal : z;
}

__device__ inline void find_max_gas_rate(ThreadIndex thread, Grid3D grid, Gas gas, const float* state,
                                         unsigned* max_rate) {
  unsigned own = 0;
  for (int k = 0; k < ROWS_PER_THREAD; ++k) {
    const ThreadIndex cell = {thread.x, clamp_index(thread.y * ROWS_PER_THREAD + k, grid.rows * grid.layers)};
    const unsigned rate = gas_rate(grid, gas, 1, load_3d(grid, state, index_of_thread(grid, cell)));
    own = rate > own ? rate : own;
  }
  atomicMax(max_rate, own);
}
