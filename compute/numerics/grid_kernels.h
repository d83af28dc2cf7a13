// How a grid solver's state lies in memory, and the ghost cells that stand in for its boundaries.
#pragma once

#include "compute/device/portable.h"

/// The widest scheme looks three cells away.
enum { GHOSTS = 3, PLANES = 4 };

/// The state is a plane for each conserved quantity, so that neighbouring threads read neighbouring
/// addresses. Each plane has a border of ghost cells, where x or y is negative or past the last cell.
typedef struct {
  Index plane;   ///< Floats from one plane to the next.
  Index origin;  ///< Where in a plane the cell (0, 0) lies.
  int pitch;     ///< Floats from one row to the next.
  int columns, rows;
  float inverse_dx, inverse_dy;
} Grid;

typedef struct {
  float amount;  ///< The density; or, read from water, the depth.
  float momentum_x, momentum_y;
  float potential;  ///< The total energy.
} Conserved;

__device__ inline Index cell_index(Grid grid, int x, int y) {
  return grid.origin + (Index)y * grid.pitch + x;
}

/// Fields and rates have no ghosts.
__device__ inline Index field_index(Grid grid, ThreadIndex thread) {
  return (Index)thread.y * grid.columns + thread.x;
}

__device__ inline Conserved load(Grid grid, GLOBAL_MEM const float* state, Index i) {
  const Conserved q = {state[i], state[grid.plane + i], state[2 * grid.plane + i], state[3 * grid.plane + i]};
  return q;
}

__device__ inline void store(Grid grid, GLOBAL_MEM float* state, Index i, Conserved q) {
  state[i] = q.amount;
  state[grid.plane + i] = q.momentum_x;
  state[2 * grid.plane + i] = q.momentum_y;
  state[3 * grid.plane + i] = q.potential;
}

enum { SIDE_LEFT, SIDE_RIGHT, SIDE_BOTTOM, SIDE_TOP, SIDES };
enum {
  BOUNDARY_WALL,
  BOUNDARY_OPEN,
  BOUNDARY_PERIODIC,
  BOUNDARY_FIXED,
  BOUNDARY_WAVE,
  BOUNDARY_INFLOW,
  BOUNDARY_LEVEL
};

typedef struct {
  int kind[SIDES];
} Boundaries;

/// One ghost cell, and the real cell that it takes after.
typedef struct {
  int side, kind;
  int exists;  ///< The launch is as wide as the longer side, so some items have no cell.
  Index index, source;
} Ghost;

/// The cell that a ghost takes after, counted inwards from its side.
__device__ inline int source_of_ghost(int kind, int layer, int count) {
  if (kind == BOUNDARY_WALL) return clamp_index(layer, count);
  return kind == BOUNDARY_PERIODIC ? count - 1 - layer % count : 0;
}

/// Items run along a side in x, and through the sides and their layers in y.
__device__ inline Ghost ghost_of(ThreadIndex thread, Grid grid, Boundaries boundaries) {
  Ghost ghost;
  ghost.side = thread.y / GHOSTS;
  ghost.kind = boundaries.kind[ghost.side];
  const int layer = thread.y % GHOSTS;
  const int along = thread.x;
  const int vertical = ghost.side < SIDE_BOTTOM;
  const int count = vertical ? grid.columns : grid.rows;

  const int inside = source_of_ghost(ghost.kind, layer, count);
  const int low_side = ghost.side == SIDE_LEFT || ghost.side == SIDE_BOTTOM;
  const int at = low_side ? -1 - layer : count + layer;
  const int from = low_side ? inside : count - 1 - inside;
  ghost.exists = along < (vertical ? grid.rows : grid.columns);
  ghost.index = vertical ? cell_index(grid, at, along) : cell_index(grid, along, at);
  ghost.source = vertical ? cell_index(grid, from, along) : cell_index(grid, along, from);
  return ghost;
}

/// A wall mirrors the flow, an open side repeats its last cell, and a fixed one keeps what it has.
__device__ inline void fill_ghosts(ThreadIndex thread, Grid grid, Boundaries boundaries, float* state) {
  const Ghost ghost = ghost_of(thread, grid, boundaries);
  if (!ghost.exists || ghost.kind == BOUNDARY_FIXED) return;
  Conserved q = load(grid, state, ghost.source);
  if (ghost.kind == BOUNDARY_WALL && ghost.side < SIDE_BOTTOM) q.momentum_x = -q.momentum_x;
  if (ghost.kind == BOUNDARY_WALL && ghost.side >= SIDE_BOTTOM) q.momentum_y = -q.momentum_y;
  store(grid, state, ghost.index, q);
}

/// `first` holds each ghost's initial state, in rows of `width` for each item's y.
__device__ inline void reset_fixed_ghosts(ThreadIndex thread, Grid grid, Boundaries boundaries, int width,
                                          const Conserved* first, float* state) {
  const Ghost ghost = ghost_of(thread, grid, boundaries);
  if (ghost.exists && ghost.kind == BOUNDARY_FIXED)
    store(grid, state, ghost.index, first[thread.y * width + thread.x]);
}

/// As fill_ghosts, for one plane of a quantity that has no direction.
__device__ inline void fill_plain_ghosts(ThreadIndex thread, Grid grid, Boundaries boundaries, float* plane) {
  const Ghost ghost = ghost_of(thread, grid, boundaries);
  if (ghost.exists && ghost.kind != BOUNDARY_FIXED) plane[ghost.index] = plane[ghost.source];
}

/// The velocity in the middle of each of `across` × `up` blocks of cells, as pairs.
__device__ inline void sample_velocities(ThreadIndex thread, Grid grid, int across, int up,
                                         const float* state, float* velocities) {
  const int x = (int)((Index)(2 * thread.x + 1) * grid.columns / (2 * across));
  const int y = (int)((Index)(2 * thread.y + 1) * grid.rows / (2 * up));
  GLOBAL_MEM const float* cell = state + cell_index(grid, x, y);
  velocities[2 * (thread.y * across + thread.x)] = *cell > 0.0F ? cell[grid.plane] / *cell : 0.0F;
  velocities[2 * (thread.y * across + thread.x) + 1] = *cell > 0.0F ? cell[2 * grid.plane] / *cell : 0.0F;
}

/// A round patch of the grid, in cells, for tools.
typedef struct {
  float x, y, radius_x, radius_y;
} Patch;

/// One at the centre, falling smoothly to zero at the rim.
__device__ inline float patch_weight(Patch patch, int x, int y) {
  const float across = ((float)x - patch.x) / patch.radius_x;
  const float up = ((float)y - patch.y) / patch.radius_y;
  const float inside = max_of(1.0F - across * across - up * up, 0.0F);
  return inside * inside;
}
