// The boundaries and the fields of a 3D gas.
#pragma once

#include "compute/simulations/fluids/euler/parcel_kernels.h"

enum { BLOCK_PLANES = 5 };

/// The kinds of the low and the high side along each axis.
typedef struct {
  int kind[6];
} Sides;

/// Items run over the longest side in x. In y they run through the sides, and the rows of each. An item fills
/// `depth` ghosts in a line.
__device__ inline void fill_block_ghosts(ThreadIndex thread, Block block, Sides sides, int first_side,
                                         int longest, int depth, float* state) {
  const int side = first_side + thread.y / longest;
  const int row = thread.y % longest;
  const int axis = side / 2;
  const int kind = sides.kind[side];
  if (thread.x >= (axis == 0 ? block.rows : block.columns) ||
      row >= (axis == 2 ? block.rows : block.layers) || kind == BOUNDARY_FIXED)
    return;

  const int count = axis == 0 ? block.columns : (axis == 1 ? block.rows : block.layers);
  const Index next = axis == 0 ? 1 : (axis == 1 ? block.pitch : block.layer);
  const Index line = block_index(block, axis == 0 ? 0 : thread.x,
                                 axis == 0 ? thread.x : (axis == 1 ? 0 : row), axis == 2 ? 0 : row);
  for (int layer = 0; layer < depth; ++layer) {
    const int inside = source_of_ghost(kind, layer, count);
    Parcel q = load_parcel(block, state, line + next * (side % 2 == 0 ? inside : count - 1 - inside));
    if (kind == BOUNDARY_WALL && axis == AXIS_X) q.x = -q.x;
    if (kind == BOUNDARY_WALL && axis == AXIS_Y) q.y = -q.y;
    if (kind == BOUNDARY_WALL && axis == AXIS_Z) q.z = -q.z;
    store_parcel(block, state, line + next * (side % 2 == 0 ? -1 - layer : count + layer), q);
  }
}

/// In the order of the simulation's list of fields. The last two are zero in an obstacle, to be summed.
enum {
  BLOCK_DENSITY,
  BLOCK_PRESSURE,
  BLOCK_MACH,
  BLOCK_SCHLIEREN,
  BLOCK_U,
  BLOCK_V,
  BLOCK_W,
  BLOCK_MASS,
  BLOCK_ENERGY
};

/// By central differences; one-sided at an edge.
__device__ inline float gradient_along(GLOBAL_MEM const float* density, Index next, int index, int count,
                                       float inverse_spacing) {
  const int before = index > 0 ? 1 : 0;
  const int after = index + 1 < count ? 1 : 0;
  return (density[after * next] - density[-before * next]) * (before + after == 2 ? 0.5F : 1.0F) *
         inverse_spacing;
}

__device__ inline void block_field(ThreadIndex thread, Block block, Gas gas, int field, const float* state,
                                   float* values) {
  const Index i = index_of_item(block, thread);
  const Parcel q = load_parcel(block, state, i);
  const Site site = site_of(gas, 1, q);
  float value = site.density;
  if (field == BLOCK_PRESSURE) value = site.pressure;
  if (field == BLOCK_MACH)
    value = sqrtf((square(site.normal) + square(site.second) + square(site.third)) * site.density /
                  (gas.gamma * site.pressure));
  if (field == BLOCK_U) value = site.normal;
  if (field == BLOCK_V) value = site.third;
  if (field == BLOCK_W) value = site.second;
  if (field == BLOCK_ENERGY) value = q.energy;
  if (field == BLOCK_SCHLIEREN) {
    value = sqrtf(
        square(gradient_along(state + i, 1, thread.x, block.columns, block.inverse_dx)) +
        square(gradient_along(state + i, block.pitch, thread.y % block.rows, block.rows, block.inverse_dy)) +
        square(
            gradient_along(state + i, block.layer, thread.y / block.rows, block.layers, block.inverse_dz)));
  }
  if (site.solid > 0.0F) value = field >= BLOCK_MASS ? 0.0F : not_a_number();
  values[(Index)thread.y * block.columns + thread.x] = value;
}
