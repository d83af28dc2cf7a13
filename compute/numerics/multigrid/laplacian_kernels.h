// The matrix that multigrid inverts, and how its vectors lie in memory:
//
//   (A u)(cell) = the sum over its four faces of weight × (u(cell) − u(neighbour)), + ground × u(cell).
//
// A wall is a face of weight zero. `ground` ties a cell to a neighbour whose value is held at zero. The grid
// wraps round, so a side is periodic unless its faces are walls. A cell with no weight at all is no unknown.
#pragma once

#include "compute/numerics/grid_kernels.h"

/// Launches cover only the segments of the grid that hold an unknown. A segment is one warp long. A thread
/// takes a cell of each of its rows, because one cell's loads alone would leave the memory bus half idle. Its
/// output is
/// `__restrict__`, so that the compiler may start all the loads before the first store.
enum { SEGMENT_LENGTH = 32, SEGMENT_ROWS = 4 };
typedef struct {
  int x, y;   ///< Its first cell.
  int plane;  ///< A vector may have several planes, such as red, green and blue, which share the matrix.
} Segment;

/// The weights have a plane each for the face to a cell's east, the face to its north, and its ground.
enum { WEIGHT_EAST, WEIGHT_NORTH, WEIGHT_GROUND, WEIGHT_PLANES };

/// One grid of the hierarchy. A plane is padded with zeros to whole pairs of segments along each axis.
/// SEGMENT_LENGTH more zeros lie before the first plane, and after the last.
typedef struct {
  Index plane_size;
  int pitch, columns, rows;
  int is_grounded[SIDES];  ///< Whether the solution is held at zero on that side of the grid.
} GridLevel;

typedef struct {
  float west, east, south, north;
} Compass;

/// One row of the matrix.
typedef struct {
  Compass face;
  float ground, diagonal;
} MatrixRow;

__device__ inline Index level_index(GridLevel level, int plane, int x, int y) {
  return SEGMENT_LENGTH + plane * level.plane_size + (Index)y * level.pitch + x;
}

// With ?: in place of these products, GCC would not vectorise the kernels.
__device__ inline int row_before(GridLevel level, int y) { return y - 1 + (y == 0) * level.rows; }
__device__ inline int row_after(GridLevel level, int y) { return (y + 1) * (y < level.rows - 1); }

/// Every value is loaded before one is chosen, which lets a CPU do this for eight cells at once.
__device__ inline Compass neighbours_of(GridLevel level, GLOBAL_MEM const float* u, int plane, int x, int y) {
  GLOBAL_MEM const float* row = u + level_index(level, plane, 0, y);
  const float before = row[x - 1];
  const float after = row[x + 1];
  const float first = row[0];
  const float last = row[level.columns - 1];
  const Compass around = {x == 0 ? last : before, x == level.columns - 1 ? first : after,
                          u[level_index(level, plane, x, row_before(level, y))],
                          u[level_index(level, plane, x, row_after(level, y))]};
  return around;
}

__device__ inline MatrixRow matrix_row(GridLevel level, GLOBAL_MEM const float* weights, int x, int y) {
  const float west = neighbours_of(level, weights, WEIGHT_EAST, x, y).west;
  const float south = weights[level_index(level, WEIGHT_NORTH, x, row_before(level, y))];
  MatrixRow a = {{x < level.columns ? west : 0.0F, weights[level_index(level, WEIGHT_EAST, x, y)],
                  (float)(y < level.rows) * south, weights[level_index(level, WEIGHT_NORTH, x, y)]},
                 weights[level_index(level, WEIGHT_GROUND, x, y)],
                 0.0F};
  a.diagonal = (a.face.west + a.face.east) + (a.face.south + a.face.north) + a.ground;
  return a;
}

/// Differences are taken first, since they are exact where the solution is smooth.
__device__ inline float row_times(MatrixRow a, float u, Compass around) {
  return (a.face.west * (u - around.west) + a.face.east * (u - around.east)) +
         (a.face.south * (u - around.south) + a.face.north * (u - around.north)) + a.ground * u;
}

__device__ inline float over_diagonal(MatrixRow a, float value) {
  return a.diagonal > 0.0F ? value / a.diagonal : 0.0F;
}

/// The cell that a thread works on. thread.y picks a segment, and thread.x runs along it.
__device__ inline Segment cell_of(ThreadIndex thread, GLOBAL_MEM const Segment* segments, int row) {
  const Segment cell = {segments[thread.y].x + thread.x, segments[thread.y].y + row,
                        segments[thread.y].plane};
  return cell;
}

__device__ inline Index index_of_cell(GridLevel level, Segment cell) {
  return level_index(level, cell.plane, cell.x, cell.y);
}

__device__ inline void apply_laplacian(ThreadIndex thread, GridLevel level, const Segment* segments,
                                       const float* weights, const float* u, float* __restrict__ product) {
  UNROLL
  for (int row = 0; row < SEGMENT_ROWS; ++row) {
    const Segment cell = cell_of(thread, segments, row);
    const Index i = index_of_cell(level, cell);
    product[i] = row_times(matrix_row(level, weights, cell.x, cell.y), u[i],
                           neighbours_of(level, u, cell.plane, cell.x, cell.y));
  }
}

/// Flags the segments that hold an unknown. All the threads that write one flag write the same value.
__device__ inline void flag_segments(ThreadIndex thread, GridLevel level, const float* weights,
                                     unsigned* flags) {
  if (matrix_row(level, weights, thread.x, thread.y).diagonal > 0.0F)
    flags[((Index)(thread.y / SEGMENT_ROWS) * level.pitch + thread.x) / SEGMENT_LENGTH] = 1;
}

/// Lists `run` segments of one plane, and then the same ones of the next. With runs of 1, a GPU finds their
/// weights in its cache. A CPU does better with a whole plane at a time, since it can prefetch only a few
/// streams.
__device__ inline void list_segments(ThreadIndex thread, GridLevel level, int planes, int run,
                                     const unsigned* flagged, Segment* segments) {
  const int across = level.pitch / SEGMENT_LENGTH;
  const int number = (int)flagged[thread.x / (run * planes) * run + thread.x % run];
  const Segment segment = {number % across * SEGMENT_LENGTH, number / across * SEGMENT_ROWS,
                           thread.x / run % planes};
  segments[thread.x] = segment;
}
