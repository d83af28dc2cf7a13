// The tuned sweep of four or five dimensions, compiled at run time with a TILE of up to 8.
//
// An item holds a tile of v and w in registers, and steps along z. The compiler then computes whatever
// depends on only some of the axes once for a whole row, tile or leg, for any formula. Three minima for each
// evaluation (along z, v and w) are enough for all ten maps, and memory is only touched for a row at a time.
#pragma once

#include "compute/minimise/brute_force/sweep_kernels.h"

enum { TILE_V = TILE, TILE_W = DIMENSION > 4 ? TILE : 1 };

/// Whether any of a row of cells would be lowered. Once a sweep is under way, few are.
PORTABLE int undercuts(const float* values, int count, GLOBAL const float* row) {
  int any = 0;
  UNROLLED
  for (int i = 0; i < count; ++i) any |= values[i] < glance_at(row + i);
  return any;
}

/// The lowest values along each side of a tile.
typedef struct {
  float by_v[TILE_V], by_w[TILE_W];
} Sides;

PORTABLE void add_to_sides(Sides* sides, int i, int j, float value) {
  sides->by_v[i] = j == 0 ? value : min_of(sides->by_v[i], value);
  sides->by_w[j] = i == 0 ? value : min_of(sides->by_w[j], value);
}

PORTABLE float lowest_of(const Sides* sides) {
  float lowest = sides->by_w[0];
  UNROLLED
  for (int j = 1; j < TILE_W; ++j) lowest = min_of(lowest, sides->by_w[j]);
  return lowest;
}

/// Into the maps of v and of w against an earlier axis.
PORTABLE void project_sides(Projections maps, SweepLeg leg, int axis, int index, const Sides* sides,
                            GLOBAL float* cells) {
  UNROLLED
  for (int i = 0; i < TILE_V; ++i)
    keep_lowest(cells + cell_of(maps, axis, index, 3, leg.v + i), sides->by_v[i]);
  UNROLLED
  for (int j = 0; j < TILE_W && DIMENSION > 4; ++j)
    keep_lowest(cells + cell_of(maps, axis, index, 4, leg.w + j), sides->by_w[j]);
}

PORTABLE void project_step(Projections maps, SweepLeg leg, int z, const Sides* sides, GLOBAL float* cells) {
  const float lowest = lowest_of(sides);
  keep_lowest(cells + cell_of(maps, 0, leg.x, 2, z), lowest);
  keep_lowest(cells + cell_of(maps, 1, leg.y, 2, z), lowest);
  keep_lowest(cells + voxel_of(maps, leg.x, leg.y, z), lowest);
  if (undercuts(sides->by_v, TILE_V, cells + cell_of(maps, 2, z, 3, leg.v)) |
      undercuts(sides->by_w, DIMENSION > 4 ? TILE_W : 0, cells + cell_of(maps, 2, z, 4, leg.w)))
    project_sides(maps, leg, 2, z, sides, cells);
}

/// `tile` has the lowest value along the leg at each v and w.
PORTABLE void project_leg(Projections maps, SweepLeg leg, const float* tile, GLOBAL float* cells) {
  Sides sides;
  UNROLLED
  for (int i = 0; i < TILE_V; ++i) {
    UNROLLED
    for (int j = 0; j < TILE_W; ++j) {
      add_to_sides(&sides, i, j, tile[i * TILE_W + j]);
      if (DIMENSION > 4) keep_lowest(cells + cell_of(maps, 3, leg.v + i, 4, leg.w + j), tile[i * TILE_W + j]);
    }
  }
  project_sides(maps, leg, 0, leg.x, &sides, cells);
  project_sides(maps, leg, 1, leg.y, &sides, cells);
  keep_lowest(cells + cell_of(maps, 0, leg.x, 1, leg.y), lowest_of(&sides));
}

/// Without care, it gives up at the first sign of a value that is not finite, and returns 0. That sign costs
/// half an instruction a node, where testing and counting each would cost three.
PORTABLE int sweep_leg(Lattice lattice, Projections maps, SweepLeg leg, int is_careful,
                       GLOBAL const float* nodes, GLOBAL const float* constants, GLOBAL float* cells,
                       GLOBAL unsigned* counts) {
  float vs[TILE_V], ws[TILE_W], tile[TILE_V * TILE_W];
  UNROLLED
  for (int i = 0; i < TILE_V; ++i) vs[i] = node_at(lattice, nodes, 3, leg.v + i);
  UNROLLED
  for (int j = 0; j < TILE_W; ++j) ws[j] = node_at(lattice, nodes, 4, leg.w + j);
  UNROLLED
  for (int k = 0; k < TILE_V * TILE_W; ++k) tile[k] = infinity();
  float point[MOST_AXES] = {node_at(lattice, nodes, 0, leg.x), node_at(lattice, nodes, 1, leg.y)};
  unsigned unusable = 0;
  unsigned masked = 0;
  for (int z = leg.first_z; z < leg.end_z; ++z) {
    point[2] = nodes[lattice.first[2] + z];
    Sides sides;
    float alarm = 0.0F;
    float before = 0.0F;
    UNROLLED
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
    project_step(maps, leg, z, &sides, cells);
  }
  project_leg(maps, leg, tile, cells);
  count_far(counts + SKIPPED_NODES, unusable - masked);
  count_far(counts + MASKED_NODES, masked);
  return 1;
}

KERNEL void sweep_tiles(Item item, Lattice lattice, Projections maps, Columns batch,
                        GLOBAL const float* nodes, GLOBAL const float* constants, GLOBAL float* cells,
                        GLOBAL unsigned* counts) {
  const SweepLeg leg = leg_of(item, lattice, batch, TILE);
  if (leg.end_z == 0) return;
#ifndef IS_MASKED
  if (sweep_leg(lattice, maps, leg, 0, nodes, constants, cells, counts)) return;
#endif
  sweep_leg(lattice, maps, leg, 1, nodes, constants, cells, counts);
}
