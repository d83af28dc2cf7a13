// The talk's method: a box and a normal cone for each cell, and then a test of every pair of boxes.
#pragma once

#include "compute/simulations/geometry/patches/cell_kernels.h"

/// All of a cell's normals lie within an angle of `axis`. If its cosine is not positive, the cone holds more
/// than a half space, and the cell may have a degenerate normal, which is one of length 0.
typedef struct {
  Vec3 axis;
  float cosine;
} NormalCone;

/// A box is six floats: its lowest x, y and z, and then its highest. Each of the six has an array of its own.
enum { CELL_BOX_FLOATS = 6 };

/// One thread for each cell. `normal_nets` has the quintic patches ∂P/∂u × ∂P/∂v.
__device__ inline void find_boxes_and_cones(ThreadIndex thread, const float* nets, const float* normal_nets,
                                            float width, int cell_count, const unsigned* cells, float* boxes,
                                            NormalCone* cones) {
  const unsigned cell = cells[thread.x];
  float points[3 * QUINTIC_POINTS];
  subdivide_patch(CUBIC_ORDER, nets + (Index)patch_of_cell(cell) * PATCH_FLOATS, cell, width, points);
  for (int axis = 0; axis < 3; ++axis) {
    float low = 4.0F;
    float high = -4.0F;
    for (int i = 0; i < PATCH_POINTS; ++i) {
      low = min_of(low, points[axis * PATCH_POINTS + i]);
      high = max_of(high, points[axis * PATCH_POINTS + i]);
    }
    boxes[axis * cell_count + thread.x] = low;
    boxes[(3 + axis) * cell_count + thread.x] = high;
  }

  subdivide_patch(QUINTIC_ORDER, normal_nets + (Index)patch_of_cell(cell) * 3 * QUINTIC_POINTS, cell, width,
                  points);
  Vec3 sum = vec3(0.0F, 0.0F, 0.0F);
  for (int i = 0; i < QUINTIC_POINTS; ++i) sum = vec3_add(sum, subdivided_point(points, QUINTIC_POINTS, i));
  NormalCone cone = {vec3_unit(sum), 1.0F};
  for (int i = 0; i < QUINTIC_POINTS; ++i) {
    const Vec3 normal = vec3_unit(subdivided_point(points, QUINTIC_POINTS, i));
    cone.cosine = min_of(cone.cosine, vec3_dot(cone.axis, normal));
  }
  cones[thread.x] = cone;
}

enum { BOXES_PER_THREAD = 1024 };

/// Tests the box `first_cell + thread.x` against one run of the boxes before it, which thread.y chooses. All
/// the threads of a warp read the same box at once, so one load serves them all.
__device__ inline void count_box_overlaps(ThreadIndex thread, int first_cell, int cell_count,
                                          const float* boxes, unsigned* total) {
  const int cell = first_cell + thread.x;
  float own[CELL_BOX_FLOATS];
  for (int k = 0; k < CELL_BOX_FLOATS; ++k) own[k] = boxes[k * cell_count + cell];
  const int begin = thread.y * BOXES_PER_THREAD;
  const int end = begin + BOXES_PER_THREAD < cell ? begin + BOXES_PER_THREAD : cell;
  unsigned overlaps = 0;
  for (int other = begin; other < end; ++other) {
    float gap = 0.0F;
    UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      gap = max_of(gap, boxes[axis * cell_count + other] - own[3 + axis]);
      gap = max_of(gap, own[axis] - boxes[(3 + axis) * cell_count + other]);
    }
    overlaps += gap > 0.0F ? 0U : 1U;
  }
  atomic_add_64(total, overlaps);
}
