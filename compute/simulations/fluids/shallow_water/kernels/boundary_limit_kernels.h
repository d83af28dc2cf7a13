// Limits on the flux through the faces on the edge of the grid. They are how an inflow delivers exactly its
// discharge, and how an open side lets a river out but not back in.
#pragma once

#include "compute/simulations/fluids/shallow_water/kernels/hancock_kernels.h"

/// An array with a value for each boundary face holds the four sides in turn, each with two spare entries at
/// either end.
__device__ inline int side_length(Grid grid) {
  return (grid.columns > grid.rows ? grid.columns : grid.rows) + 2 * STENCIL_RADIUS;
}
__device__ inline int face_index(Grid grid, int side, int along) {
  return side * side_length(grid) + STENCIL_RADIUS + along;
}

/// A boundary face's entry in `inflows` is a given discharge, or else one of these.
#define ANY_INFLOW (-1.0F)
#define NO_INFLOW (-2.0F)

__device__ inline float limit_from_ghost(float limit, float inflow) {
  return inflow == ANY_INFLOW ? limit : max_of(inflow, 0.0F);
}
__device__ inline float limit_to_ghost(float limit, float inflow) { return inflow >= 0.0F ? -inflow : limit; }

/// Applies `inflows` to a cell's outflow limits. It changes only a cell next to a side, or a ghost cell. A
/// given inflow is both the upper and the lower limit of the flux through its face, so it is the flux itself.
__device__ inline Predicted apply_boundary_limits(Grid grid, GLOBAL_MEM const float* inflows, int x, int y,
                                                  Predicted cell) {
  const float left = inflows[face_index(grid, SIDE_LEFT, y)];
  const float right = inflows[face_index(grid, SIDE_RIGHT, y)];
  const float bottom = inflows[face_index(grid, SIDE_BOTTOM, x)];
  const float top = inflows[face_index(grid, SIDE_TOP, x)];
  cell.max_east = x == -1 ? limit_from_ghost(cell.max_east, left) : cell.max_east;
  cell.max_west = x == 0 ? limit_to_ghost(cell.max_west, left) : cell.max_west;
  cell.max_east = x == grid.columns - 1 ? limit_to_ghost(cell.max_east, right) : cell.max_east;
  cell.max_west = x == grid.columns ? limit_from_ghost(cell.max_west, right) : cell.max_west;
  cell.max_north = y == -1 ? limit_from_ghost(cell.max_north, bottom) : cell.max_north;
  cell.max_south = y == 0 ? limit_to_ghost(cell.max_south, bottom) : cell.max_south;
  cell.max_north = y == grid.rows - 1 ? limit_to_ghost(cell.max_north, top) : cell.max_north;
  cell.max_south = y == grid.rows ? limit_from_ghost(cell.max_south, top) : cell.max_south;
  return cell;
}
