// How a 3D gas lies in memory: five planes, each with a border of ghost cells. An item's y runs through the
// rows of one layer after another.
#pragma once

#include "compute/euler/line_kernels.h"

enum { BLOCK_PLANES = 5 };

typedef struct {
  Index plane, layer;  ///< Floats from one plane to the next, and from one z to the next.
  int pitch;
  int columns, rows, layers;
  float inverse_dx, inverse_dy, inverse_dz;
} Block;

typedef struct {
  float density, x, y, z, energy;  ///< x, y and z are momenta.
} Parcel;

PORTABLE Index block_index(Block block, int x, int y, int z) {
  return (z + GHOSTS) * block.layer + (Index)(y + GHOSTS) * block.pitch + x + GHOSTS;
}
PORTABLE Index index_of_item(Block block, Item item) {
  return block_index(block, item.x, item.y % block.rows, item.y / block.rows);
}
PORTABLE Index ghostless_index(Block block, Item item) { return (Index)item.y * block.columns + item.x; }

PORTABLE Parcel load_parcel(Block block, GLOBAL const float* state, Index i) {
  const Parcel q = {state[i], state[block.plane + i], state[2 * block.plane + i], state[3 * block.plane + i],
                    state[4 * block.plane + i]};
  return q;
}

PORTABLE void store_parcel(Block block, GLOBAL float* state, Index i, Parcel q) {
  state[i] = q.density;
  state[block.plane + i] = q.x;
  state[2 * block.plane + i] = q.y;
  state[3 * block.plane + i] = q.z;
  state[4 * block.plane + i] = q.energy;
}

PORTABLE float kinetic_energy(Parcel q) {
  return 0.5F * (q.x * q.x + q.y * q.y + q.z * q.z) * (1.0F / q.density);
}

/// Seen along x, its velocities are (u, v, w); along y, (v, u, w); and along z, (w, u, v).
PORTABLE Site site_of(Gas gas, Parcel q, int axis) {
  const float volume = 1.0F / q.density;
  const Site site = {q.density,
                     (axis == 0 ? q.x : (axis == 1 ? q.y : q.z)) * volume,
                     (axis == 0 ? q.y : q.x) * volume,
                     (axis == 2 ? q.y : q.z) * volume,
                     (gas.gamma - 1.0F) * (q.energy - kinetic_energy(q)),
                     0.0F,
                     0.0F};
  return site;
}

PORTABLE unsigned parcel_rate(Block block, Gas gas, Parcel q) {
  const Site site = site_of(gas, q, 0);
  const float c = sqrtf(gas.gamma * site.pressure / site.density);
  const unsigned x = bits_of((fabsf(site.normal) + c) * block.inverse_dx);
  const unsigned y = bits_of((fabsf(site.second) + c) * block.inverse_dy);
  const unsigned z = bits_of((fabsf(site.third) + c) * block.inverse_dz);
  const unsigned level = x > y ? x : y;
  return level > z ? level : z;
}

/// The kinds of the low and the high side along each axis.
typedef struct {
  int kind[6];
} Sides;

/// Items run over the longest side in x. In y they run through the six sides, their layers, and the rows of
/// each. With one plane, it is a quantity with no direction.
KERNEL void fill_block_ghosts(Item item, Block block, Sides sides, int longest, int planes,
                              GLOBAL float* state) {
  const int side = item.y / (GHOSTS * longest);
  const int layer = item.y / longest % GHOSTS;
  const int row = item.y % longest;
  const int axis = side / 2;
  const int kind = sides.kind[side];
  if (item.x >= (axis == 0 ? block.rows : block.columns) || row >= (axis == 2 ? block.rows : block.layers) ||
      kind == BOUNDARY_FIXED)
    return;

  const int count = axis == 0 ? block.columns : (axis == 1 ? block.rows : block.layers);
  const Index next = axis == 0 ? 1 : (axis == 1 ? block.pitch : block.layer);
  const Index line = block_index(block, axis == 0 ? 0 : item.x, axis == 0 ? item.x : (axis == 1 ? 0 : row),
                                 axis == 2 ? 0 : row);
  const int inside = source_of_ghost(kind, layer, count);
  const Index ghost = line + next * (side % 2 == 0 ? -1 - layer : count + layer);
  const Index source = line + next * (side % 2 == 0 ? inside : count - 1 - inside);
  for (int plane = 0; plane < planes; ++plane) {
    const float value = state[plane * block.plane + source];
    state[plane * block.plane + ghost] = kind == BOUNDARY_WALL && plane == 1 + axis ? -value : value;
  }
}

KERNEL void block_rates(Item item, Block block, Gas gas, GLOBAL const float* state, GLOBAL unsigned* rates) {
  rates[ghostless_index(block, item)] =
      parcel_rate(block, gas, load_parcel(block, state, index_of_item(block, item)));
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
PORTABLE float gradient_along(GLOBAL const float* density, Index next, int index, int count,
                              float inverse_spacing) {
  const int before = index > 0 ? 1 : 0;
  const int after = index + 1 < count ? 1 : 0;
  return (density[after * next] - density[-before * next]) * (before + after == 2 ? 0.5F : 1.0F) *
         inverse_spacing;
}

/// `solids` may be null.
KERNEL void block_field(Item item, Block block, Gas gas, int field, GLOBAL const float* solids,
                        GLOBAL const float* state, GLOBAL float* values) {
  const Index i = index_of_item(block, item);
  const Parcel q = load_parcel(block, state, i);
  const Site site = site_of(gas, q, 0);
  float value = site.density;
  if (field == BLOCK_PRESSURE) value = site.pressure;
  if (field == BLOCK_MACH) value = sqrtf(2.0F * kinetic_energy(q) / (gas.gamma * site.pressure));
  if (field == BLOCK_U) value = site.normal;
  if (field == BLOCK_V) value = site.second;
  if (field == BLOCK_W) value = site.third;
  if (field == BLOCK_ENERGY) value = q.energy;
  if (field == BLOCK_SCHLIEREN) {
    value = sqrtf(
        square(gradient_along(state + i, 1, item.x, block.columns, block.inverse_dx)) +
        square(gradient_along(state + i, block.pitch, item.y % block.rows, block.rows, block.inverse_dy)) +
        square(gradient_along(state + i, block.layer, item.y / block.rows, block.layers, block.inverse_dz)));
  }
  if (solids && solids[i] > 0.0F) value = field >= BLOCK_MASS ? 0.0F : not_a_number();
  values[ghostless_index(block, item)] = value;
}
