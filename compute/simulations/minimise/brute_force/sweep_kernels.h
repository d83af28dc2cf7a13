// The plain sweep, compiled at run time with MAPPED_AXES as a constant. Its axes are called x, y, z, v and w,
// in whatever order the host has put the problem's.
#pragma once

#include "compute/simulations/minimise/brute_force/lattice_kernels.h"
#include "compute/simulations/minimise/brute_force/projection_kernels.h"
#include "compute/simulations/minimise/objective_kernels.h"

/// One item's share of a sweep: a leg along z, from a tile of v and w in one column.
typedef struct {
  int x, y, first_z, end_z, v, w;
} SweepLeg;

/// Items that run at one time take different tiles of a few columns. So they seldom want the same cell.
__device__ inline SweepLeg leg_of(ThreadIndex thread, Lattice lattice, Columns batch, int tile_side) {
  Index number = batch.first_item + thread.x;
  int column = (int)(number % batch.abreast);
  SweepLeg leg;
  number /= batch.abreast;
  leg.w = (int)(number % batch.tiles_w) * tile_side;
  number /= batch.tiles_w;
  leg.v = (int)(number % batch.tiles_v) * tile_side;
  number /= batch.tiles_v;
  leg.first_z = (int)(number % batch.legs) * batch.steps_in_leg;
  column += (int)(number / batch.legs) * batch.abreast;
  leg.end_z = column < batch.columns ? min(leg.first_z + batch.steps_in_leg, lattice.count[2]) : 0;
  leg.x = (batch.first_column + column) % lattice.count[0];
  leg.y = (batch.first_column + column) / lattice.count[0];
  return leg;
}

/// Node by node: ten cells to look at for each evaluation.
__device__ inline void sweep_nodes(ThreadIndex thread, Lattice lattice, Projections maps, Columns batch,
                                   const float* nodes, const float* constants, float* cells,
                                   unsigned* counts) {
  const SweepLeg leg = leg_of(thread, lattice, batch, 1);
  int index[MOST_AXES] = {leg.x, leg.y, 0, leg.v, leg.w};
  float point[MOST_AXES];
  for (int axis = 0; axis < DIMENSION; ++axis) point[axis] = node_at(lattice, nodes, axis, index[axis]);
  unsigned unusable = 0;
  unsigned masked = 0;
  for (index[2] = leg.first_z; index[2] < leg.end_z; ++index[2]) {
    point[2] = node_at(lattice, nodes, 2, index[2]);
    const float value = objective(point, constants);
    if (is_usable(value)) project_node(maps, MAPPED_AXES, index, value, cells);
    unusable += !is_usable(value);
    masked += value == masked_value();
  }
  atomic_add_64(counts + SKIPPED_NODES, unusable - masked);
  atomic_add_64(counts + MASKED_NODES, masked);
}
