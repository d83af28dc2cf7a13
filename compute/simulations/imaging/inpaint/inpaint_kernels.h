// Inpainting solves L u = 0 or L(L u) = 0 at the masked pixels, for each colour, where L is the five-point
// Laplacian. The first stretches a membrane over each hole. The second bends a plate, which also matches the
// slope at the hole's edge.
#pragma once

#include "compute/numerics/multigrid/laplacian_kernels.h"

/// Beyond the picture, its edge pixels repeat.
__device__ inline int row_above(int y) { return y - (y > 0); }
__device__ inline int row_below(GridLevel level, int y) { return y + (y < level.rows - 1); }

/// Minus the Laplacian, which makes the matrix positive.
__device__ inline float picture_laplacian(GridLevel level, GLOBAL_MEM const float* u, int plane, int x,
                                          int y) {
  GLOBAL_MEM const float* pixel = u + level_index(level, plane, x, y);
  const float own = pixel[0];
  const float above = u[level_index(level, plane, x, row_above(y))];
  const float below = u[level_index(level, plane, x, row_below(level, y))];
  return ((float)(x > 0) * (own - pixel[-1]) + (float)(x < level.columns - 1) * (own - pixel[1])) +
         ((own - above) + (own - below));
}

/// With a `sign` of −1 and the picture itself, these two give the residual. `mask` is 1 where a pixel is
/// unknown.
__device__ inline void apply_harmonic(ThreadIndex thread, GridLevel level, const Segment* segments,
                                      float sign, const float* mask, const float* u,
                                      float* __restrict__ product) {
  UNROLL
  for (int row = 0; row < SEGMENT_ROWS; ++row) {
    const Segment cell = cell_of(thread, segments, row);
    product[index_of_cell(level, cell)] = sign * mask[level_index(level, 0, cell.x, cell.y)] *
                                          picture_laplacian(level, u, cell.plane, cell.x, cell.y);
  }
}

__device__ inline void apply_biharmonic(ThreadIndex thread, GridLevel level, const Segment* segments,
                                        float sign, const float* mask, const float* u,
                                        float* __restrict__ product) {
  UNROLL
  for (int row = 0; row < SEGMENT_ROWS; ++row) {
    const Segment cell = cell_of(thread, segments, row);
    const float own = picture_laplacian(level, u, cell.plane, cell.x, cell.y);
    const Compass around = {picture_laplacian(level, u, cell.plane, cell.x - 1, cell.y),
                            picture_laplacian(level, u, cell.plane, cell.x + 1, cell.y),
                            picture_laplacian(level, u, cell.plane, cell.x, row_below(level, cell.y)),
                            picture_laplacian(level, u, cell.plane, cell.x, row_above(cell.y))};
    const float sum = ((float)(cell.x > 0) * (own - around.west) +
                       (float)(cell.x < level.columns - 1) * (own - around.east)) +
                      ((own - around.south) + (own - around.north));
    product[index_of_cell(level, cell)] = sign * mask[level_index(level, 0, cell.x, cell.y)] * sum;
  }
}

/// The harmonic equation as the multigrid's matrix: a face joins two unknown pixels, and each known neighbour
/// grounds one.
__device__ inline void hole_weights(ThreadIndex thread, GridLevel level, const float* mask, float* weights) {
  const int x = thread.x;
  const int y = thread.y;
  const float own = mask[level_index(level, 0, x, y)];
  const Compass exists = {(float)(x > 0), (float)(x < level.columns - 1), (float)(y > 0),
                          (float)(y < level.rows - 1)};
  const Compass unknown = neighbours_of(level, mask, 0, x, y);
  weights[level_index(level, WEIGHT_EAST, x, y)] = own * exists.east * unknown.east;
  weights[level_index(level, WEIGHT_NORTH, x, y)] = own * exists.north * unknown.north;
  weights[level_index(level, WEIGHT_GROUND, x, y)] =
      own * (exists.west * (1.0F - unknown.west) + exists.east * (1.0F - unknown.east) +
             exists.south * (1.0F - unknown.south) + exists.north * (1.0F - unknown.north));
}
