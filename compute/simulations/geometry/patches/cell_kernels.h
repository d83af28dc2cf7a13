// A cell is one of the 2ⁿ × 2ⁿ squares of a patch's domain at level n. This file finds its control net.
#pragma once

#include "compute/numerics/bezier/bezier_kernels.h"

/// A cell is named by one word: its column, its row, and which of the two patches it belongs to.
enum { PATCH_CELL_BITS = 14, PATCH_CELL_MASK = (1 << PATCH_CELL_BITS) - 1 };

__device__ inline unsigned patch_cell(int patch, int column, int row) {
  return (unsigned)(column | row << PATCH_CELL_BITS | patch << 2 * PATCH_CELL_BITS);
}
__device__ inline int patch_cell_column(unsigned cell) { return (int)cell & PATCH_CELL_MASK; }
__device__ inline int patch_cell_row(unsigned cell) { return (int)cell >> PATCH_CELL_BITS & PATCH_CELL_MASK; }
__device__ inline int patch_of_cell(unsigned cell) { return (int)cell >> 2 * PATCH_CELL_BITS; }

/// One of a cell's four quarters, as a cell of the next level.
__device__ inline unsigned patch_cell_quarter(unsigned cell, int quarter) {
  return patch_cell(patch_of_cell(cell), 2 * patch_cell_column(cell) + quarter % 2,
                    2 * patch_cell_row(cell) + quarter / 2);
}

/// A bicubic patch has 4 control points each way, and the quintic patch of its normals has 6.
enum { CUBIC_ORDER = 4, QUINTIC_ORDER = 6, QUINTIC_POINTS = 36 };

/// The matrix that turns a curve's control points into those of its part between `from` and `to`. Row r is
/// de Casteljau's algorithm with r steps at `to`, and the others at `from`.
__device__ inline void subdivision_matrix(int order, float from, float to, float* matrix) {
  for (int r = 0; r < order; ++r) {
    matrix[r * order] = 1.0F;
    for (int k = 1; k < order; ++k) {
      const float t = k <= r ? to : from;
      matrix[r * order + k] = t * matrix[r * order + k - 1];
      for (int i = k - 1; i > 0; --i)
        matrix[r * order + i] = (1.0F - t) * matrix[r * order + i] + t * matrix[r * order + i - 1];
      matrix[r * order] *= 1.0F - t;
    }
  }
}

/// Writes a cell's control points: all their x, then all their y, then all their z. They come straight from
/// the whole patch's `net`, so rounding errors do not build up from level to level.
__device__ inline void subdivide_patch(int order, GLOBAL_MEM const float* net, unsigned cell, float width,
                                       float* points) {
  float along_u[QUINTIC_POINTS];
  float along_v[QUINTIC_POINTS];
  const float u = width * (float)patch_cell_column(cell);
  const float v = width * (float)patch_cell_row(cell);
  subdivision_matrix(order, u, u + width, along_u);
  subdivision_matrix(order, v, v + width, along_v);
  for (int axis = 0; axis < 3; ++axis) {
    float strip[QUINTIC_POINTS];
    for (int j = 0; j < order; ++j) {
      for (int i = 0; i < order; ++i) {
        float sum = 0.0F;
        for (int k = 0; k < order; ++k) sum += along_u[i * order + k] * net[3 * (j * order + k) + axis];
        strip[j * order + i] = sum;
      }
    }
    for (int j = 0; j < order; ++j) {
      for (int i = 0; i < order; ++i) {
        float sum = 0.0F;
        for (int k = 0; k < order; ++k) sum += along_v[j * order + k] * strip[k * order + i];
        points[(axis * order + j) * order + i] = sum;
      }
    }
  }
}

/// Point i of the `count` that subdivide_patch() wrote.
__device__ inline Vec3 subdivided_point(const float* points, int count, int i) {
  return vec3(points[i], points[count + i], points[2 * count + i]);
}
