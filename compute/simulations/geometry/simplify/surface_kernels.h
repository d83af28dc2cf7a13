// What all of simplification's kernels share: triangles, and the distance from a point to a
// triangle. Positions are measured from the middle of the mesh's box, in lengths of its diagonal.
#pragma once

#include "compute/numerics/vec3_kernels.h"

/// A point of the original, and how far the result may be from it.
typedef struct __attribute__((aligned(16))) {
  Vec3 at;
  float tolerance;
} ErrorSphere;

/// A triangle of the mesh that is being simplified. Once it has collapsed, `a` is -1.
typedef struct __attribute__((aligned(16))) {
  int a, b, c;
  /// Each of its points is known to be at least this much nearer to the original than the tolerance asks.
  float slack;
} WorkingTriangle;

typedef struct {
  Vec3 a, b, c;
} TriangleCorners;

/// The normal, with twice the triangle's area as its length.
__device__ inline Vec3 area_normal_of(TriangleCorners t) {
  return vec3_cross(vec3_sub(t.b, t.a), vec3_sub(t.c, t.a));
}

__device__ inline Vec3 centroid_of_corners(TriangleCorners t) {
  return vec3_mix(vec3_mix(t.a, t.b, 0.5F), t.c, 1.0F / 3.0F);
}

__device__ inline float longest_side_of(TriangleCorners t) {
  return sqrtf(max_of(vec3_square(vec3_sub(t.b, t.a)),
                      max_of(vec3_square(vec3_sub(t.c, t.b)), vec3_square(vec3_sub(t.a, t.c)))));
}

/// Whether it is so thin that rounding its corners to floats could turn it over.
__device__ inline bool has_no_area(TriangleCorners t) {
  return sqrtf(vec3_square(area_normal_of(t))) <= 3e-7F * longest_side_of(t);
}

__device__ inline TriangleCorners corners_of_vertices(GLOBAL_MEM const ErrorSphere* vertices, int a, int b,
                                                      int c) {
  const TriangleCorners corners = {vertices[a].at, vertices[b].at, vertices[c].at};
  return corners;
}

/// Both vectors start at one end of the segment.
__device__ inline float square_distance_to_side(Vec3 point, Vec3 side) {
  const float along = vec3_dot(point, side) / max_of(vec3_square(side), 1e-30F);
  return vec3_square(vec3_add_scaled(point, -min_of(max_of(along, 0.0F), 1.0F), side));
}

/// The square of the distance, or `limit` if that is less. It projects by Gram-Schmidt, since a sliver's
/// cross product would point the wrong way in floats.
__device__ inline float square_distance_to_corners(Vec3 point, TriangleCorners t, float limit) {
  const Vec3 ab = vec3_sub(t.b, t.a);
  const Vec3 ac = vec3_sub(t.c, t.a);
  const Vec3 ap = vec3_sub(point, t.a);
  const float inverse_base = 1.0F / max_of(vec3_square(ab), 1e-30F);
  const float skew = vec3_dot(ac, ab) * inverse_base;
  const float along = vec3_dot(ap, ab) * inverse_base;
  const Vec3 altitude = vec3_add_scaled(ac, -skew, ab);
  const Vec3 off_base = vec3_add_scaled(ap, -along, ab);
  const float weight_c = vec3_dot(off_base, altitude) / max_of(vec3_square(altitude), 1e-30F);
  const float to_plane = vec3_square(vec3_add_scaled(off_base, -weight_c, altitude));
  if (to_plane >= limit) return limit;
  const float weight_b = along - weight_c * skew;
  if (weight_b >= 0.0F && weight_c >= 0.0F && weight_b + weight_c <= 1.0F) return to_plane;
  return min_of(min_of(square_distance_to_side(ap, ab), square_distance_to_side(ap, ac)),
                min_of(square_distance_to_side(vec3_sub(point, t.b), vec3_sub(t.c, t.b)), limit));
}
