// The tuned sweep of four or five dimensions, compiled at run time with a TILE of up to 8.
//
// An item holds a tile of v and w in registers, and steps along z. The compiler then computes whatever
// depends on only some of the axes once for a whole row, tile or leg, for any formula. Three minima for each
// evaluation (along z, v and w) are enough for all ten maps, and memory is only touched for a row at a time.
// If v and w are not mapped, one minimum is enough, and the compiler drops the others.
#pragma once

#include "compute/simulations/minimise/brute_force/sweep_kernels.h"

enum { MAPS_V = MAPPED_AXES > 3, MAPS_W = MAPPED_AXES > 4 };
enum { TILE_V = TILE, TILE_W = DIMENSION > 4 ? TILE : 1 };

/// The lowest values along each side of a tile.
typedef struct {
  float by_v[TILE_V], by_w[TILE_W];
} Sides;

__device__ inline void add_to_sides(Sides* sides, int i, int j, float value) {
  sides->by_v[i] = j == 0 ? value : min_of(sides->by_v[i], value);
  sides->by_w[j] = i == 0 ? value : min_of(sides->by_w[j], value);
}

__device__ inline float lowest_of(const Sides* sides) {
  float lowest = sides->by_w[0];
  UNROLL
  for (int j = 1; j < TILE_W; ++j) lowest = min_of(lowest, sides->by_w[j]);
  return lowest;
}

/// The same as atomic_min_float_if_lower for each, but all are read before any is sent, so that the waits
/// overlap.
__device__ inline void keep_row(GLOBAL_MEM float* row, int stride, const float* values, int count) {
  float held[TILE];
  UNROLL
  for (int i = 0; i < count; ++i) held[i] = row[i * stride];
  UNROLL
  for (int i = 0; i < count; ++i) {
    if (values[i] < held[i]) atomic_min_float(row + i * stride, values[i]);
  }
}

/// Into the maps of v and of w against x or y.
__device__ inline void project_sides(Projections maps, SweepLeg leg, int axis, int index, const Sides* sides,
                                     GLOBAL_MEM float* cells) {
  if (MAPS_V) keep_row(cells + cell_of(maps, axis, index, 3, leg.v), maps.pitch[axis], sides->by_v, TILE_V);
  if (MAPS_W) keep_row(cells + cell_of(maps, axis, index, 4, leg.w), maps.pitch[axis], sides->by_w, TILE_W);
}

/// What the cells that a step could lower hold now. They are read before its arithmetic, which hides the
/// wait.
typedef struct {
  Sides sides;
  float xz, yz, voxel;
} Records;

__device__ inline void read_row(GLOBAL_MEM const float* row, int count, float* values) {
  UNROLL
  for (int i = 0; i + 4 <= count; i += 4) {
    const float4 four = *(GLOBAL_MEM const float4*)(row + i);
    values[i] = four.x;
    values[i + 1] = four.y;
    values[i + 2] = four.z;
    values[i + 3] = four.w;
  }
}

__device__ inline Records records_at(Projections maps, SweepLeg leg, int z, GLOBAL_MEM const float* cells) {
  Records records;
  if (MAPS_V) read_row(cells + cell_of(maps, 2, z, 3, leg.v), TILE_V, records.sides.by_v);
  if (MAPS_W) read_row(cells + cell_of(maps, 2, z, 4, leg.w), TILE_W, records.sides.by_w);
  records.xz = cells[cell_of(maps, 0, leg.x, 2, z)];
  records.yz = cells[cell_of(maps, 1, leg.y, 2, z)];
  records.voxel = cells[voxel_of(maps, leg.x, leg.y, z)];
  return records;
}

/// Once a sweep is under way, few steps break a record.
__device__ inline void project_step(Projections maps, SweepLeg leg, int z, const Sides* sides,
                                    const Records* records, GLOBAL_MEM float* cells) {
  const float lowest = lowest_of(sides);
  int breaks_side = 0;
  UNROLL
  for (int i = 0; i < TILE_V && MAPS_V; ++i) breaks_side |= sides->by_v[i] < records->sides.by_v[i];
  UNROLL
  for (int j = 0; j < TILE_W && MAPS_W; ++j) breaks_side |= sides->by_w[j] < records->sides.by_w[j];
  if (!(breaks_side | (lowest < max_of(max_of(records->xz, records->yz), records->voxel)))) return;
  if (lowest < records->xz) atomic_min_float(cells + cell_of(maps, 0, leg.x, 2, z), lowest);
  if (lowest < records->yz) atomic_min_float(cells + cell_of(maps, 1, leg.y, 2, z), lowest);
  if (lowest < records->voxel) atomic_min_float(cells + voxel_of(maps, leg.x, leg.y, z), lowest);
  if (!breaks_side) return;
  UNROLL
  for (int i = 0; i < TILE_V; ++i) {
    if (sides->by_v[i] < records->sides.by_v[i])
      atomic_min_float(cells + cell_of(maps, 2, z, 3, leg.v + i), sides->by_v[i]);
  }
  UNROLL
  for (int j = 0; j < TILE_W && MAPS_W; ++j) {
    if (sides->by_w[j] < records->sides.by_w[j])
      atomic_min_float(cells + cell_of(maps, 2, z, 4, leg.w + j), sides->by_w[j]);
  }
}

/// `tile` has the lowest value along the leg at each v and w.
__device__ inline void project_leg(Projections maps, SweepLeg leg, const float* tile,
                                   GLOBAL_MEM float* cells) {
  Sides sides;
  UNROLL
  for (int i = 0; i < TILE_V; ++i) {
    UNROLL
    for (int j = 0; j < TILE_W; ++j) add_to_sides(&sides, i, j, tile[i * TILE_W + j]);
    if (MAPS_W)
      keep_row(cells + cell_of(maps, 3, leg.v + i, 4, leg.w), maps.pitch[3], tile + i * TILE_W, TILE_W);
  }
  project_sides(maps, leg, 0, leg.x, &sides, cells);
  project_sides(maps, leg, 1, leg.y, &sides, cells);
}

/// Without care, it gives up at the first sign of a value that is not finite, and returns 0. That sign costs
/// half an instruction a node, where testing and counting each would cost three.
__device__ inline int sweep_leg(Lattice lattice, Projections maps, SweepLeg leg, int is_careful,
                                GLOBAL_MEM const float* nodes, GLOBAL_MEM const float* constants,
                                GLOBAL_MEM float* cells, GLOBAL_MEM unsigned* counts) {
  float vs[TILE_V], ws[TILE_W], tile[TILE_V * TILE_W];
  UNROLL
  for (int i = 0; i < TILE_V; ++i) vs[i] = node_at(lattice, nodes, 3, leg.v + i);
  UNROLL
  for (int j = 0; j < TILE_W; ++j) ws[j] = node_at(lattice, nodes, 4, leg.w + j);
  UNROLL
  for (int k = 0; k < TILE_V * TILE_W; ++k) tile[k] = infinity();
  float point[MOST_AXES] = {node_at(lattice, nodes, 0, leg.x), node_at(lattice, nodes, 1, leg.y)};
  unsigned unusable = 0;
  unsigned masked = 0;
  float lowest = infinity();
  float next_z = nodes[lattice.first[2] + leg.first_z];
  for (int z = leg.first_z; z < leg.end_z; ++z) {
    const Records records = records_at(maps, leg, z, cells);
    point[2] = next_z;
    next_z = nodes[lattice.first[2] + z + 1];  // After the last of z comes the first of v.
    Sides sides;
    float alarm = 0.0F;
    float before = 0.0F;
    UNROLL
    for (int k = 0; k < TILE_V * TILE_W; ++k) {
      const int i = k / TILE_W;
      const int j = k % TILE_W;
      point[3] = vs[i];
      point[4] = ws[j];
      float value = objective(point, constants);
      if (is_careful && !is_usable(value)) {
        const unsigned is_node = (leg.v + i < lattice.count[3]) & (leg.w + j < lattice.count[4]);
        unusable += is_node;
        masked += is_node & (value == masked_value());
        value = infinity();
      }
      if (k % 2 == 1) alarm += before * value;
      before = value;
      tile[k] = min_of(tile[k], value);
      add_to_sides(&sides, i, j, value);
    }
    if (!is_careful && !is_usable(alarm)) return 0;
    project_step(maps, leg, z, &sides, &records, cells);
    lowest = min_of(lowest, lowest_of(&sides));
  }
  atomic_min_float_if_lower(cells + cell_of(maps, 0, leg.x, 1, leg.y), lowest);
  project_leg(maps, leg, tile, cells);
  atomic_add_64(counts + SKIPPED_NODES, unusable - masked);
  atomic_add_64(counts + MASKED_NODES, masked);
  return 1;
}

__device__ inline void sweep_tiles(ThreadIndex thread, Lattice lattice, Projections maps, Columns batch,
                                   const float* nodes, const float* constants, float* cells,
                                   unsigned* counts) {
  const SweepLeg leg = leg_of(thread, lattice, batch, TILE);
  if (leg.end_z == 0) return;
#ifndef IS_MASKED
  if (sweep_leg(lattice, maps, leg, 0, nodes, constants, cells, counts)) return;
#endif
  sweep_leg(lattice, maps, leg, 1, nodes, constants, cells, counts);
}
