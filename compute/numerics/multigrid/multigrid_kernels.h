// The parts of a V-cycle. A few Jacobi sweeps remove the error that changes from cell to cell, but hardly
// touch smooth error. On a grid of half the size, that error is twice as rough, and costs a quarter as much.
#pragma once

#include "compute/numerics/multigrid/laplacian_kernels.h"

/// A Jacobi sweep from u = 0, which needs no neighbours.
__device__ inline void first_jacobi_sweep(ThreadIndex thread, GridLevel level, const Segment* segments,
                                          const float* weights, float omega, const float* rhs,
                                          float* __restrict__ u) {
  UNROLL
  for (int row = 0; row < SEGMENT_ROWS; ++row) {
    const Segment cell = cell_of(thread, segments, row);
    const Index i = index_of_cell(level, cell);
    u[i] = over_diagonal(matrix_row(level, weights, cell.x, cell.y), omega * rhs[i]);
  }
}

/// Each cell goes a fraction `omega` of the way to the value that would satisfy its own equation.
__device__ inline void jacobi_sweep(ThreadIndex thread, GridLevel level, const Segment* segments,
                                    const float* weights, float omega, const float* rhs, const float* u,
                                    float* __restrict__ u_next) {
  UNROLL
  for (int row = 0; row < SEGMENT_ROWS; ++row) {
    const Segment cell = cell_of(thread, segments, row);
    const Index i = index_of_cell(level, cell);
    const MatrixRow a = matrix_row(level, weights, cell.x, cell.y);
    const float residual = rhs[i] - row_times(a, u[i], neighbours_of(level, u, cell.plane, cell.x, cell.y));
    u_next[i] = over_diagonal(a, a.diagonal * u[i] + omega * residual);
  }
}

__device__ inline void find_residual(ThreadIndex thread, GridLevel level, const Segment* segments,
                                     const float* weights, const float* rhs, const float* u,
                                     float* __restrict__ residual) {
  UNROLL
  for (int row = 0; row < SEGMENT_ROWS; ++row) {
    const Segment cell = cell_of(thread, segments, row);
    const Index i = index_of_cell(level, cell);
    const MatrixRow a = matrix_row(level, weights, cell.x, cell.y);
    const float left = rhs[i] - row_times(a, u[i], neighbours_of(level, u, cell.plane, cell.x, cell.y));
    residual[i] = a.diagonal > 0.0F ? left : 0.0F;
  }
}

/// Interpolation is linear: a fine cell lies a quarter of the way from its coarse cell towards each of two
/// neighbours. It `gives` up that much of its own cell's value, and `takes` as much of the neighbour's.
typedef struct {
  Compass gives, takes;
} Interpolation;

/// Nothing is interpolated through a wall.
__device__ inline float taken_through(float face) { return face > 0.0F ? 0.25F : 0.0F; }

/// Towards a cell or a side that is held at zero, the value falls.
__device__ inline float given_up(float face, float ground, int is_at_side, int side_is_grounded) {
  const float inside = ground > 0.0F ? 0.25F : 0.0F;
  const float closed = inside + (float)is_at_side * (0.5F * (float)side_is_grounded - inside);
  const float taken = taken_through(face);
  return taken + (1.0F - 4.0F * taken) * closed;
}

__device__ inline Interpolation interpolation_from(GridLevel coarse, MatrixRow a, int x, int y) {
  const Interpolation made = {
      {given_up(a.face.west, a.ground, x == 0, coarse.is_grounded[SIDE_LEFT]),
       given_up(a.face.east, a.ground, x == coarse.columns - 1, coarse.is_grounded[SIDE_RIGHT]),
       given_up(a.face.south, a.ground, y == 0, coarse.is_grounded[SIDE_BOTTOM]),
       given_up(a.face.north, a.ground, y == coarse.rows - 1, coarse.is_grounded[SIDE_TOP])},
      {taken_through(a.face.west), taken_through(a.face.east), taken_through(a.face.south),
       taken_through(a.face.north)}};
  return made;
}

/// Adds the coarse grid's correction. A thread takes whole coarse cells, so a launch is half a segment wide.
__device__ inline void prolong_correction(ThreadIndex thread, GridLevel fine, const Segment* segments,
                                          GridLevel coarse, const float* coarse_weights,
                                          const float* correction, float* __restrict__ u) {
  const int plane = segments[thread.y].plane;
  const int x = segments[thread.y].x / 2 + thread.x;
  UNROLL
  for (int row = 0; row < SEGMENT_ROWS / 2; ++row) {
    const int y = segments[thread.y].y / 2 + row;
    const Interpolation p = interpolation_from(coarse, matrix_row(coarse, coarse_weights, x, y), x, y);
    const float own = correction[level_index(coarse, plane, x, y)];
    const Compass around = neighbours_of(coarse, correction, plane, x, y);
    const Compass towards = {p.takes.west * around.west - p.gives.west * own,
                             p.takes.east * around.east - p.gives.east * own,
                             p.takes.south * around.south - p.gives.south * own,
                             p.takes.north * around.north - p.gives.north * own};
    GLOBAL_MEM float* lower = u + level_index(fine, plane, 0, 2 * y) + 2 * (Index)x;
    GLOBAL_MEM float* upper = lower + fine.pitch;
    const float before[4] = {lower[0], lower[1], upper[0], upper[1]};
    lower[0] = before[0] + (own + towards.south + towards.west);
    lower[1] = before[1] + (own + towards.south + towards.east);
    upper[0] = before[2] + (own + towards.north + towards.west);
    upper[1] = before[3] + (own + towards.north + towards.east);
  }
}

/// Restriction is the transpose of that interpolation, since conjugate gradients need a symmetric cycle.
/// The coarse grid's first sweep is done here too, to save a launch.
__device__ inline void restrict_residual(ThreadIndex thread, GridLevel coarse, const Segment* segments,
                                         const float* coarse_weights, GridLevel fine, float omega,
                                         const float* residual, float* __restrict__ rhs,
                                         float* __restrict__ u) {
  UNROLL
  for (int row = 0; row < SEGMENT_ROWS; ++row) {
    const Segment cell = cell_of(thread, segments, row);
    const MatrixRow a = matrix_row(coarse, coarse_weights, cell.x, cell.y);
    const Interpolation p = interpolation_from(coarse, a, cell.x, cell.y);
    GLOBAL_MEM const float* lower = residual + level_index(fine, cell.plane, 0, 2 * cell.y);
    GLOBAL_MEM const float* upper = lower + fine.pitch;
    GLOBAL_MEM const float* below =
        residual + level_index(fine, cell.plane, 0, 2 * row_before(coarse, cell.y) + 1);
    GLOBAL_MEM const float* above =
        residual + level_index(fine, cell.plane, 0, 2 * row_after(coarse, cell.y));
    const Index x = 2 * (Index)cell.x;
    const int last = 2 * coarse.columns - 1;

    // These are the sums of the two fine cells along each face, inside the coarse cell and outside it.
    const Compass inside = {lower[x] + upper[x], lower[x + 1] + upper[x + 1], lower[x] + lower[x + 1],
                            upper[x] + upper[x + 1]};
    const float before = lower[x - 1] + upper[x - 1];
    const float after = lower[x + 2] + upper[x + 2];
    const float at_start = lower[0] + upper[0];
    const float at_end = lower[last] + upper[last];
    const Compass outside = {cell.x == 0 ? at_end : before, cell.x == coarse.columns - 1 ? at_start : after,
                             below[x] + below[x + 1], above[x] + above[x + 1]};
    const float sum = inside.west + inside.east + (p.takes.west * outside.west - p.gives.west * inside.west) +
                      (p.takes.east * outside.east - p.gives.east * inside.east) +
                      (p.takes.south * outside.south - p.gives.south * inside.south) +
                      (p.takes.north * outside.north - p.gives.north * inside.north);
    rhs[index_of_cell(coarse, cell)] = sum;
    u[index_of_cell(coarse, cell)] = over_diagonal(a, omega * sum);
  }
}

/// The coarsest grid is so small that its matrix has been inverted. thread.y is the plane.
__device__ inline void multiply_by_inverse(ThreadIndex thread, GridLevel level, const float* inverse,
                                           const float* rhs, float* u) {
  const int cells = level.columns * level.rows;
  float sum = 0.0F;
  for (int y = 0; y < level.rows; ++y) {
    for (int x = 0; x < level.columns; ++x)
      sum += inverse[(y * level.columns + x) * cells + thread.x] * rhs[level_index(level, thread.y, x, y)];
  }
  u[level_index(level, thread.y, thread.x % level.columns, thread.x / level.columns)] = sum;
}

/// A weight goes as one over the distance that it spans, so it halves on the coarser grid. But where a grid's
/// size is odd, the last coarse cell is narrower than the rest, and these factors stand in for 1/2.
typedef struct {
  float before_last, after_last, to_side;
} LastCellFactors;

__device__ inline float face_factor(LastCellFactors factors, int cell, int count) {
  if (count == 1) return 0.0F;  // The face would join a cell to itself.
  return cell == count - 1 ? factors.after_last : (cell == count - 2 ? factors.before_last : 0.5F);
}

/// A coarse face is two fine ones side by side. So a wall that lies along a coarse face stays a wall.
__device__ inline void coarsen_weights(ThreadIndex thread, GridLevel coarse, GridLevel fine,
                                       LastCellFactors along_x, LastCellFactors along_y, int has_known_cells,
                                       const float* fine_weights, float* weights) {
  const int x = 2 * thread.x;
  const int y = 2 * thread.y;
  GLOBAL_MEM const float* east =
      fine_weights + level_index(fine, WEIGHT_EAST, clamp_index(x + 1, fine.columns), y);
  GLOBAL_MEM const float* north =
      fine_weights + level_index(fine, WEIGHT_NORTH, x, clamp_index(y + 1, fine.rows));
  GLOBAL_MEM const float* ground = fine_weights + level_index(fine, WEIGHT_GROUND, x, y);
  weights[level_index(coarse, WEIGHT_EAST, thread.x, thread.y)] =
      face_factor(along_x, thread.x, coarse.columns) * (east[0] + east[fine.pitch]);
  weights[level_index(coarse, WEIGHT_NORTH, thread.x, thread.y)] =
      face_factor(along_y, thread.y, coarse.rows) * (north[0] + north[1]);
  const float sum = (ground[0] + ground[1]) + (ground[fine.pitch] + ground[fine.pitch + 1]);
  // A known cell may lie anywhere within a coarse one, so the way to it grows by only a little. That is a
  // resistance in series with the fine weight. Its size was found by trial, on lettering, holes and lone
  // pixels.
  float factor = has_known_cells ? max_of(1.0F / (1.0F + 0.08F * sum), 0.5F) : 0.5F;
  if (thread.x == coarse.columns - 1 && coarse.is_grounded[SIDE_RIGHT]) factor = along_x.to_side;
  if (thread.y == coarse.rows - 1 && coarse.is_grounded[SIDE_TOP]) factor = along_y.to_side;
  weights[level_index(coarse, WEIGHT_GROUND, thread.x, thread.y)] = factor * sum;
}
