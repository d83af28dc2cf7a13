// What all of simplification's kernels share: vectors, triangles, and the distance from a point to a
// triangle. Positions are measured from the middle of the mesh's box, in lengths of its diagonal.
#pragma once

#include "compute/device/portable.h"

typedef struct {
  float x, y, z;
} MeshVector;

/// A point of the original, and how far the result may be from it.
typedef struct __attribute__((aligned(16))) {
  MeshVector at;
  float tolerance;
} ErrorSphere;

/// A triangle of the mesh that is being simplified. Once it has collapsed, `a` is -1.
typedef struct __attribute__((aligned(16))) {
  int a, b, c;
  /// Each of its points is known to be at least this much nearer to the original than the tolerance asks.
  float slack;
} WorkingTriangle;

typedef struct {
  MeshVector a, b, c;
} TriangleCorners;

__device__ inline MeshVector mesh_minus(MeshVector a, MeshVector b) {
  const MeshVector difference = {a.x - b.x, a.y - b.y, a.z - b.z};
  return difference;
}

/// a + factor × b.
__device__ inline MeshVector mesh_plus(MeshVector a, float factor, MeshVector b) {
  const MeshVector sum = {a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z};
  return sum;
}

__device__ inline MeshVector mesh_mix(MeshVector a, MeshVector b, float fraction) {
  return mesh_plus(a, fraction, mesh_minus(b, a));
}

__device__ inline MeshVector mesh_cross(MeshVector a, MeshVector b) {
  const MeshVector product = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  return product;
}

__device__ inline float mesh_dot(MeshVector a, MeshVector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
__device__ inline float mesh_square(MeshVector a) { return mesh_dot(a, a); }

/// The same direction with length 1. A vector too short to have a direction becomes zero.
__device__ inline MeshVector mesh_unit(MeshVector a) {
  const MeshVector zero = {0.0F, 0.0F, 0.0F};
  const float square = mesh_square(a);
  return square > 1e-36F ? mesh_plus(zero, 1.0F / sqrtf(square), a) : zero;
}

/// The normal, with twice the triangle's area as its length.
__device__ inline MeshVector area_normal_of(TriangleCorners t) {
  return mesh_cross(mesh_minus(t.b, t.a), mesh_minus(t.c, t.a));
}

__device__ inline MeshVector centroid_of_corners(TriangleCorners t) {
  return mesh_mix(mesh_mix(t.a, t.b, 0.5F), t.c, 1.0F / 3.0F);
}

__device__ inline float longest_side_of(TriangleCorners t) {
  return sqrtf(max_of(mesh_square(mesh_minus(t.b, t.a)),
                      max_of(mesh_square(mesh_minus(t.c, t.b)), mesh_square(mesh_minus(t.a, t.c)))));
}

/// Whether it is so thin that rounding its corners to floats could turn it over.
__device__ inline bool has_no_area(TriangleCorners t) {
  return sqrtf(mesh_square(area_normal_of(t))) <= 3e-7F * longest_side_of(t);
}

__device__ inline TriangleCorners corners_of_vertices(GLOBAL_MEM const ErrorSphere* vertices, int a, int b,
                                                      int c) {
  const TriangleCorners corners = {vertices[a].at, vertices[b].at, vertices[c].at};
  return corners;
}

/// Both vectors start at one end of the segment.
__device__ inline float square_distance_to_side(MeshVector point, MeshVector side) {
  const float along = mesh_dot(point, side) / max_of(mesh_square(side), 1e-30F);
  return mesh_square(mesh_plus(point, -min_of(max_of(along, 0.0F), 1.0F), side));
}

/// The square of the distance, or `limit` if that is less. It projects by Gram-Schmidt, since a sliver's
/// cross product would point the wrong way in floats.
__device__ inline float square_distance_to_corners(MeshVector point, TriangleCorners t, float limit) {
  const MeshVector ab = mesh_minus(t.b, t.a);
  const MeshVector ac = mesh_minus(t.c, t.a);
  const MeshVector ap = mesh_minus(point, t.a);
  const float inverse_base = 1.0F / max_of(mesh_square(ab), 1e-30F);
  const float skew = mesh_dot(ac, ab) * inverse_base;
  const float along = mesh_dot(ap, ab) * inverse_base;
  const MeshVector altitude = mesh_plus(ac, -skew, ab);
  const MeshVector off_base = mesh_plus(ap, -along, ab);
  const float weight_c = mesh_dot(off_base, altitude) / max_of(mesh_square(altitude), 1e-30F);
  const float to_plane = mesh_square(mesh_plus(off_base, -weight_c, altitude));
  if (to_plane >= limit) return limit;
  const float weight_b = along - weight_c * skew;
  if (weight_b >= 0.0F && weight_c >= 0.0F && weight_b + weight_c <= 1.0F) return to_plane;
  return min_of(min_of(square_distance_to_side(ap, ab), square_distance_to_side(ap, ac)),
                min_of(square_distance_to_side(mesh_minus(point, t.b), mesh_minus(t.c, t.b)), limit));
}
