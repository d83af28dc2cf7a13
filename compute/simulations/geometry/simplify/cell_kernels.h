// Branch and bound for the distance from whole triangles to a surface. A cell is part of a triangle. Unless a
// bound shows that all of it is near enough, it is split, and the next launch takes its pieces.
#pragma once

#include "compute/simulations/geometry/simplify/tree_kernels.h"

typedef struct __attribute__((aligned(16))) {
  TriangleCorners corners;
  int vertex;   ///< The one whose collapse it belongs to.
  int guess;    ///< A triangle of the surface that is near it.
  int padding;  ///< A GPU loads a cell in whole words of 16 bytes, so this is written too.
} SurfaceCell;

/// One launch of the search.
typedef struct {
  int first;          ///< The cell of thread 0.
  int level;          ///< It counts from 1, and indexes the count of the pieces.
  int is_last;        ///< No cell may be split.
  unsigned capacity;  ///< Pieces beyond this many are counted but not written.
} CellLevel;

/// The distance to one triangle is a convex function, so over a cell it is greatest at a corner.
__device__ inline float farthest_corner_from(TriangleCorners cell, TriangleCorners triangle) {
  return sqrtf(max_of(square_distance_to_corners(cell.a, triangle, infinity()),
                      max_of(square_distance_to_corners(cell.b, triangle, infinity()),
                             square_distance_to_corners(cell.c, triangle, infinity()))));
}

/// The radius about the centroid. The distance to a surface grows no faster than the point moves.
__device__ inline float radius_of_cell(TriangleCorners cell) {
  const Vec3 centre = centroid_of_corners(cell);
  return sqrtf(max_of(vec3_square(vec3_sub(cell.a, centre)),
                      max_of(vec3_square(vec3_sub(cell.b, centre)), vec3_square(vec3_sub(cell.c, centre)))));
}

__device__ inline TriangleCorners corners_in_order(Vec3 a, Vec3 b, Vec3 c) {
  const TriangleCorners corners = {a, b, c};
  return corners;
}

__device__ inline TriangleCorners corners_rotated(TriangleCorners t) {
  return corners_in_order(t.b, t.c, t.a);
}

/// Turns the corners so that the side from a to b is the longest.
__device__ inline TriangleCorners longest_side_first(TriangleCorners t) {
  const float ab = vec3_square(vec3_sub(t.b, t.a));
  const float bc = vec3_square(vec3_sub(t.c, t.b));
  const float ca = vec3_square(vec3_sub(t.a, t.c));
  if (ab >= bc && ab >= ca) return t;
  return bc >= ca ? corners_rotated(t) : corners_rotated(corners_rotated(t));
}

/// Finds the side of `triangle` that the cell overhangs most, among those that it crosses by over `margin`.
/// Returns how far beyond that side each of the cell's corners is, or zeros.
__device__ inline Vec3 worst_overhang(TriangleCorners cell, TriangleCorners triangle, float margin) {
  const Vec3 normal = vec3_unit(area_normal_of(triangle));
  Vec3 worst = {0.0F, 0.0F, 0.0F};
  float farthest = margin;
  for (int side = 0; side < 3; ++side, triangle = corners_rotated(triangle)) {
    const Vec3 outward = vec3_unit(vec3_cross(vec3_sub(triangle.b, triangle.a), normal));
    const Vec3 beyond = {vec3_dot(vec3_sub(cell.a, triangle.a), outward),
                         vec3_dot(vec3_sub(cell.b, triangle.a), outward),
                         vec3_dot(vec3_sub(cell.c, triangle.a), outward)};
    const float overhang = max_of(beyond.x, max_of(beyond.y, beyond.z));
    if (overhang > farthest && min_of(beyond.x, min_of(beyond.y, beyond.z)) < -margin) {
      farthest = overhang;
      worst = beyond;
    }
  }
  return worst;
}

/// Splits a cell that is too far from the nearest triangle to be settled. A cell of about that triangle's
/// size is cut along its side. Halving would have to go on along that side until the cells were as small as
/// `limit`.
__device__ inline void split_surface_cell(SurfaceCell cell, TriangleCorners nearest, float limit,
                                          CellLevel level, GLOBAL_MEM unsigned* counts,
                                          GLOBAL_MEM SurfaceCell* pieces) {
  TriangleCorners t = longest_side_first(cell.corners);
  Vec3 beyond = {0.0F, 0.0F, 0.0F};
  if (longest_side_of(t) < 2.0F * longest_side_of(nearest)) beyond = worst_overhang(t, nearest, 0.2F * limit);
  const bool is_cut = vec3_square(beyond) > 0.0F;
  const unsigned count = is_cut ? 3U : 4U;
  const unsigned first = atomicAdd(counts + level.level, count);
  if (first + count > level.capacity) return;
  GLOBAL_MEM SurfaceCell* piece = pieces + first;
  for (unsigned i = 0; i < count; ++i) piece[i] = cell;
  if (is_cut) {
    // Turn the corners until a is alone on its side of the cut.
    while ((beyond.y > 0.0F) != (beyond.z > 0.0F)) {
      const Vec3 turned = {beyond.y, beyond.z, beyond.x};
      beyond = turned;
      t = corners_rotated(t);
    }
    const Vec3 on_ab = vec3_mix(t.a, t.b, beyond.x / (beyond.x - beyond.y));
    const Vec3 on_ac = vec3_mix(t.a, t.c, beyond.x / (beyond.x - beyond.z));
    piece[0].corners = corners_in_order(t.a, on_ab, on_ac);
    piece[1].corners = corners_in_order(on_ab, t.b, t.c);
    piece[2].corners = corners_in_order(on_ab, t.c, on_ac);
    return;
  }
  const Vec3 middle = vec3_mix(t.a, t.b, 0.5F);
  for (int side = 0; side < 2; ++side, piece += 2) {
    const TriangleCorners part = longest_side_first(corners_in_order(side == 0 ? t.a : t.b, middle, t.c));
    piece[0].corners = corners_in_order(part.a, vec3_mix(part.a, part.b, 0.5F), part.c);
    piece[1].corners = corners_in_order(vec3_mix(part.a, part.b, 0.5F), part.b, part.c);
  }
}

/// The next three kernels measure a finished result. Distances are not negative, so their bits sort as they
/// do.
__device__ inline void raise_largest_distance(GLOBAL_MEM float* largest, float distance) {
  if (distance > relaxed_load(largest)) atomicMax((GLOBAL_MEM unsigned*)largest, __float_as_uint(distance));
}

__device__ inline void measure_mesh_vertices(ThreadIndex thread, int first, const ErrorSphere* vertices,
                                             const TriangleNode* nodes, const TreeTriangle* leaves,
                                             float* largest) {
  const NearestTriangle nearest = nearest_tree_triangle(nodes, leaves, vertices[first + thread.x].at, 0);
  raise_largest_distance(largest, sqrtf(nearest.square_distance));
}

__device__ inline void make_whole_cells(ThreadIndex thread, const TreeTriangle* triangles,
                                        SurfaceCell* cells) {
  const SurfaceCell cell = {triangles[thread.x].corners, 0, 0, 0};
  cells[thread.x] = cell;
}

/// `limit` is a little over the largest distance that earlier levels found. largest[1] becomes a bound on the
/// cells that the last level leaves unsettled.
__device__ inline void measure_surface_cells(ThreadIndex thread, CellLevel level, const SurfaceCell* cells,
                                             unsigned* counts, SurfaceCell* pieces, float limit,
                                             const TriangleNode* nodes, const TreeTriangle* leaves,
                                             float* largest) {
  SurfaceCell cell = cells[level.first + thread.x];
  if (farthest_corner_from(cell.corners, leaves[cell.guess].corners) <= limit) return;
  const NearestTriangle nearest =
      nearest_tree_triangle(nodes, leaves, centroid_of_corners(cell.corners), cell.guess);
  const TriangleCorners triangle = leaves[nearest.triangle].corners;
  const float distance = sqrtf(nearest.square_distance);
  raise_largest_distance(largest, distance);
  const float bound =
      min_of(distance + radius_of_cell(cell.corners), farthest_corner_from(cell.corners, triangle));
  if (bound <= limit) return;
  cell.guess = nearest.triangle;
  if (level.is_last != 0) {
    raise_largest_distance(largest + 1, bound);
  } else {
    split_surface_cell(cell, triangle, limit, level, counts, pieces);
  }
}
