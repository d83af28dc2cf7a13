// How a grid solver's state lies in memory, and the ghost cells that stand in for its boundaries.
#pragma once

#include "compute/device/portable.h"

/// The widest scheme reads three cells away. A 2D gas has four planes.
enum { GHOST_LAYERS = 3, PLANES = 4 };

/// The state is a plane for each conserved quantity, so that neighbouring threads read neighbouring
/// addresses. Each plane has a border of ghost cells, where x or y is negative or past the last cell.
typedef struct {
  Index plane_size;  ///< Floats from one plane to the next.
  Index origin;      ///< Where in a plane the cell (0, 0) lies.
  int pitch;         ///< Floats from one row to the next.
  int columns, rows;
  float inverse_dx, inverse_dy;
} Grid;

/// The conserved variables of a 2D gas: density, momentum density and total energy density.
typedef struct {
  float rho, rho_u, rho_v, E;
} Conserved;

__device__ inline Index cell_index(Grid grid, int x, int y) {
  return grid.origin + (Index)y * grid.pitch + x;
}

/// A cell's index in a Field, which has no ghost cells.
__device__ inline Index field_index(Grid grid, ThreadIndex thread) {
  return (Index)thread.y * grid.columns + thread.x;
}

__device__ inline Conserved load(Grid grid, GLOBAL_MEM const float* state, Index i) {
  const Conserved q = {state[i], state[grid.plane_size + i], state[2 * grid.plane_size + i],
                       state[3 * grid.plane_size + i]};
  return q;
}

__device__ inline void store(Grid grid, GLOBAL_MEM float* state, Index i, Conserved q) {
  state[i] = q.rho;
  state[grid.plane_size + i] = q.rho_u;
  state[2 * grid.plane_size + i] = q.rho_v;
  state[3 * grid.plane_size + i] = q.E;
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

/// One ghost cell, and the interior cell that it copies.
typedef struct {
  int side, kind;
  int exists;  ///< The launch is as wide as the longer side, so some threads have no cell.
  Index index, source;
} Ghost;

/// Which of `count` cells a ghost copies, counted inwards from the ghost's side.
__device__ inline int source_of_ghost(int kind, int layer, int count) {
  if (kind == BOUNDARY_WALL) return clamp_index(layer, count);
  return kind == BOUNDARY_PERIODIC ? count - 1 - layer % count : 0;
}

/// thread.x runs along a side, and thread.y through the four sides and their layers.
__device__ inline Ghost ghost_of(ThreadIndex thread, Grid grid, Boundaries boundaries) {
  Ghost ghost;
  ghost.side = thread.y / GHOST_LAYERS;
  ghost.kind = boundaries.kind[ghost.side];
  const int layer = thread.y % GHOST_LAYERS;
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
  if (ghost.kind == BOUNDARY_WALL && ghost.side < SIDE_BOTTOM) q.rho_u = -q.rho_u;
  if (ghost.kind == BOUNDARY_WALL && ghost.side >= SIDE_BOTTOM) q.rho_v = -q.rho_v;
  store(grid, state, ghost.index, q);
}

/// Resets the ghost cells of fixed sides. `initial` holds their initial states, in a row of `width` for each
/// thread.y.
__device__ inline void reset_fixed_ghosts(ThreadIndex thread, Grid grid, Boundaries boundaries, int width,
                                          const Conserved* initial, float* state) {
  const Ghost ghost = ghost_of(thread, grid, boundaries);
  if (ghost.exists && ghost.kind == BOUNDARY_FIXED)
    store(grid, state, ghost.index, initial[thread.y * width + thread.x]);
}

/// Like fill_ghosts, for one plane of a scalar, whose sign a wall does not change.
__device__ inline void fill_scalar_ghosts(ThreadIndex thread, Grid grid, Boundaries boundaries,
                                          float* plane) {
  const Ghost ghost = ghost_of(thread, grid, boundaries);
  if (ghost.exists && ghost.kind != BOUNDARY_FIXED) plane[ghost.index] = plane[ghost.source];
}

/// Samples (u, v) on a lattice of `across` × `up` points. The first three planes of `state` must be a density
/// or depth, and its two momenta.
__device__ inline void sample_velocities(ThreadIndex thread, Grid grid, int across, int up,
                                         const float* state, float* velocities) {
  const int x = (int)((Index)(2 * thread.x + 1) * grid.columns / (2 * across));
  const int y = (int)((Index)(2 * thread.y + 1) * grid.rows / (2 * up));
  GLOBAL_MEM const float* cell = state + cell_index(grid, x, y);
  velocities[2 * (thread.y * across + thread.x)] = *cell > 0.0F ? cell[grid.plane_size] / *cell : 0.0F;
  velocities[2 * (thread.y * across + thread.x) + 1] =
      *cell > 0.0F ? cell[2 * grid.plane_size] / *cell : 0.0F;
}

/// The circle that a mouse tool covers, measured in cells.
typedef struct {
  float x, y, radius_x, radius_y;
} Footprint;

/// One at the centre, falling smoothly to zero at the rim.
__device__ inline float footprint_weight(Footprint footprint, int x, int y) {
  const float across = ((float)x - footprint.x) / footprint.radius_x;
  const float up = ((float)y - footprint.y) / footprint.radius_y;
  const float inside = max_of(1.0F - across * across - up * up, 0.0F);
  return inside * inside;
}
