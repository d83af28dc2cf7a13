// Turns an error in pixels into a length in space, for a face that lies within the hull of its control
// points.
#pragma once

#include "compute/simulations/geometry/tessellate/stitch_kernels.h"

/// No face or edge is cut into more steps than this.
enum { MAX_FACE_LEVEL = 1024 };

typedef struct {
  Vec3 eye, right, up, forward;
  float slope_x, slope_y;  ///< Half the width and height that count as in view, at a depth of 1.
  float near_depth;        ///< Nothing nearer than this is drawn.
  float error_slope;       ///< The error that is allowed at a depth of 1.
  float rounding;          ///< How far rounding to floats may move a vertex.
} LevelCamera;

/// What the camera sees of some control points.
typedef struct {
  float nearest;
  float slope_squared;  ///< The square of the largest distance from the picture's middle, at a depth of 1.
  unsigned outside;     ///< A bit for each plane of the frustum that all the points lie outside.
} SeenHull;

__device__ inline SeenHull empty_hull(void) {
  const SeenHull hull = {1e30F, 0.0F, 31U};
  return hull;
}

__device__ inline SeenHull hull_with(SeenHull hull, LevelCamera camera, Vec3 point) {
  const Vec3 sight = vec3_sub(point, camera.eye);
  const float x = vec3_dot(sight, camera.right);
  const float y = vec3_dot(sight, camera.up);
  const float depth = vec3_dot(sight, camera.forward);
  const float margin = 1e-5F;  // For rounding. The model is about 1 across.
  const float half_width = camera.slope_x * depth + margin;
  const float half_height = camera.slope_y * depth + margin;
  hull.outside &= (x > half_width ? 1U : 0U) | (-x > half_width ? 2U : 0U) | (y > half_height ? 4U : 0U) |
                  (-y > half_height ? 8U : 0U) | (depth < camera.near_depth - margin ? 16U : 0U);
  hull.nearest = min_of(hull.nearest, depth);
  hull.slope_squared = max_of(hull.slope_squared, depth > margin ? (x * x + y * y) / (depth * depth) : 1e30F);
  return hull;
}

/// How far a triangle may lie from the surface. A point that is seen at a slope s, and is moved by d to a
/// depth z, moves in the picture by at most d √(1 + s²) / z.
__device__ inline float allowed_distance(SeenHull hull, LevelCamera camera, GLOBAL_MEM unsigned* tally) {
  if (hull.outside != 0U) return 1e30F;
  const float slope_squared =
      min_of(hull.slope_squared, camera.slope_x * camera.slope_x + camera.slope_y * camera.slope_y);
  const float distance =
      camera.error_slope * max_of(hull.nearest, camera.near_depth) / sqrtf(1.0F + slope_squared);
  if (distance > 2.0F * camera.rounding) return distance - camera.rounding;
  atomicOr(tally + TALLY_LACKS_PRECISION, 1U);
  return camera.rounding;
}

/// The error falls with the square of the level. `whole_error` is its bound at level 1.
__device__ inline int level_for_error(float whole_error, float allowed, GLOBAL_MEM unsigned* tally) {
  const int level = (int)min_of(ceilf(sqrtf(whole_error / allowed)), 1e6F);
  if (level <= 1) return 1;
  atomicMax(tally + TALLY_MAX_LEVEL, (unsigned)level);
  return level < MAX_FACE_LEVEL ? level : MAX_FACE_LEVEL;
}

/// An edge takes the highest level that any of its faces asks for, in whatever order they ask.
__device__ inline void ask_edge_level(GLOBAL_MEM unsigned* edge_levels, int side, int level) {
  if (side != COLLAPSED_SIDE && level > 1) atomicMax(edge_levels + side / 2, (unsigned)level);
}

/// (a − b) − (b − c), whose length says how much a curve with these control points bends.
__device__ inline Vec3 second_difference_of(Vec3 a, Vec3 b, Vec3 c) {
  return vec3_sub(vec3_sub(a, b), vec3_sub(b, c));
}
