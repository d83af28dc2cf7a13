// How a gas lies in memory, in either dimension: a plane for the density, one for each momentum, and one for
// the energy, each with a border of ghost cells. Gravity pulls along the last axis, which is called z here:
// a 2D grid is a block with one row to a layer, and no y. An item's y runs through the rows of one layer
// after another.
#pragma once

#include "compute/simulations/fluids/euler/line_kernels.h"

enum { AXIS_X, AXIS_Y, AXIS_Z };

typedef struct {
  Index plane, layer;  ///< Floats from one plane to the next, and from one z to the next.
  int pitch;
  int columns, rows, layers;
  float inverse_dx, inverse_dy, inverse_dz;
  int dimensions;
} Block;

__device__ inline Block block_of_grid(Grid grid) {
  const Block block = {grid.plane, grid.pitch,      grid.pitch, grid.columns,    1,
                       grid.rows,  grid.inverse_dx, 0.0F,       grid.inverse_dy, 2};
  return block;
}

typedef struct {
  float density, x, y, z, energy;  ///< x, y and z are momenta.
} Parcel;

__device__ inline Index block_index(Block block, int x, int y, int z) {
  return (z + GHOSTS) * block.layer + (block.dimensions == 3 ? (Index)(y + GHOSTS) * block.pitch : 0) + x +
         GHOSTS;
}
__device__ inline Index index_of_item(Block block, ThreadIndex thread) {
  return block_index(block, thread.x, thread.y % block.rows, thread.y / block.rows);
}

__device__ inline Parcel load_parcel(Block block, GLOBAL_MEM const float* state, Index i) {
  const Parcel q = {
      state[i], state[block.plane + i], block.dimensions == 3 ? state[2 * block.plane + i] : 0.0F,
      state[block.dimensions * block.plane + i], state[(block.dimensions + 1) * block.plane + i]};
  return q;
}

__device__ inline void store_parcel(Block block, GLOBAL_MEM float* state, Index i, Parcel q) {
  state[i] = q.density;
  state[block.plane + i] = q.x;
  if (block.dimensions == 3) state[2 * block.plane + i] = q.y;
  state[block.dimensions * block.plane + i] = q.z;
  state[(block.dimensions + 1) * block.plane + i] = q.energy;
}

/// Seen along x, its velocities are (u, w, v).
__device__ inline Site site_of(Gas gas, int has_bodies, Parcel q) {
  const int solid = has_bodies && is_solid_mark(q.x);
  q.x = solid ? 0.0F : q.x;
  const float volume = 1.0F / q.density;
  const float u = q.x * volume;
  const float v = q.y * volume;
  const float w = q.z * volume;
  const float kinetic = 0.5F * (q.x * u + q.y * v + q.z * w);
  const Site site = {q.density, u, w, v, (gas.gamma - 1.0F) * (q.energy - kinetic), solid ? 1.0F : 0.0F};
  return site;
}

/// From the view along x to that along an axis.
__device__ inline Site seen_along(int axis, Site site) {
  const Site turned_site = {site.density,
                            axis == AXIS_X ? site.normal : (axis == AXIS_Y ? site.third : site.second),
                            axis == AXIS_Z ? site.normal : site.second,
                            axis == AXIS_Y ? site.normal : site.third,
                            site.pressure,
                            site.solid};
  return turned_site;
}

__device__ inline unsigned parcel_rate(Block block, Gas gas, int has_bodies, Parcel q) {
  const Site site = site_of(gas, has_bodies, q);
  const float c = sqrtf(gas.gamma * site.pressure / site.density);
  const unsigned x = __float_as_uint((fabsf(site.normal) + c) * block.inverse_dx);
  const unsigned y = block.dimensions == 3 ? __float_as_uint((fabsf(site.third) + c) * block.inverse_dy) : 0;
  const unsigned z = __float_as_uint((fabsf(site.second) + c) * block.inverse_dz);
  const unsigned level = x > y ? x : y;
  return level > z ? level : z;
}

__device__ inline void find_fastest_gas(ThreadIndex thread, Block block, Gas gas, const float* state,
                                        unsigned* fastest) {
  unsigned own = 0;
  for (int k = 0; k < ROWS_IN_BAND; ++k) {
    const ThreadIndex cell = {thread.x, clamp_index(thread.y * ROWS_IN_BAND + k, block.rows * block.layers)};
    const unsigned rate = parcel_rate(block, gas, 1, load_parcel(block, state, index_of_item(block, cell)));
    own = rate > own ? rate : own;
  }
  atomicMax(fastest, own);
}
