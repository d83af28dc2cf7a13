// Vectors in space, and the point and derivatives of a bicubic Bézier patch, for kernels.
#pragma once

#include "compute/device/portable.h"

/// A patch has 4 × 4 control points, with u fastest. In a buffer, each is three floats.
enum { PATCH_POINTS = 16, PATCH_FLOATS = 48 };

typedef struct {
  float x, y, z;
} Vec3;

__device__ inline Vec3 vec3(float x, float y, float z) {
  const Vec3 v = {x, y, z};
  return v;
}
__device__ inline Vec3 vec3_add(Vec3 a, Vec3 b) { return vec3(a.x + b.x, a.y + b.y, a.z + b.z); }
__device__ inline Vec3 vec3_sub(Vec3 a, Vec3 b) { return vec3(a.x - b.x, a.y - b.y, a.z - b.z); }
__device__ inline Vec3 vec3_scale(float s, Vec3 a) { return vec3(s * a.x, s * a.y, s * a.z); }
__device__ inline float vec3_dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
__device__ inline Vec3 vec3_cross(Vec3 a, Vec3 b) {
  return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
__device__ inline float vec3_length(Vec3 a) { return sqrtf(vec3_dot(a, a)); }
__device__ inline Vec3 vec3_min(Vec3 a, Vec3 b) {
  return vec3(min_of(a.x, b.x), min_of(a.y, b.y), min_of(a.z, b.z));
}
__device__ inline Vec3 vec3_max(Vec3 a, Vec3 b) {
  return vec3(max_of(a.x, b.x), max_of(a.y, b.y), max_of(a.z, b.z));
}

/// The vector with length 1. One that is too short to have a direction gives zero.
__device__ inline Vec3 vec3_unit(Vec3 a) {
  const float square = vec3_dot(a, a);
  return vec3_scale(square > 1e-36F ? 1.0F / sqrtf(square) : 0.0F, a);
}

/// The point a fraction t of the way from a to b. It is exactly a at 0, and exactly b at 1.
__device__ inline Vec3 vec3_mix(Vec3 a, Vec3 b, float t) {
  return vec3_add(vec3_scale(1.0F - t, a), vec3_scale(t, b));
}

__device__ inline Vec3 vec3_load(GLOBAL_MEM const float* floats, Index index) {
  return vec3(floats[3 * index], floats[3 * index + 1], floats[3 * index + 2]);
}
__device__ inline void vec3_store(GLOBAL_MEM float* floats, Index index, Vec3 a) {
  floats[3 * index] = a.x;
  floats[3 * index + 1] = a.y;
  floats[3 * index + 2] = a.z;
}

/// A point of a curve, and its derivative there.
typedef struct {
  Vec3 point, tangent;
} CubicPoint;

/// A point of a patch, and its derivatives along u and v. Their cross product is its normal.
typedef struct {
  Vec3 point, du, dv;
} PatchPoint;

/// De Casteljau's algorithm. The last two points that it mixes lie on the tangent.
__device__ inline CubicPoint cubic_at(Vec3 p0, Vec3 p1, Vec3 p2, Vec3 p3, float t) {
  const Vec3 middle = vec3_mix(p1, p2, t);
  const Vec3 left = vec3_mix(vec3_mix(p0, p1, t), middle, t);
  const Vec3 right = vec3_mix(middle, vec3_mix(p2, p3, t), t);
  const CubicPoint result = {vec3_mix(left, right, t), vec3_scale(3.0F, vec3_sub(right, left))};
  return result;
}

/// The curve along u that one of the net's four rows controls.
__device__ inline CubicPoint patch_row_at(GLOBAL_MEM const float* net, int row, float u) {
  const Index first = 4 * (Index)row;
  return cubic_at(vec3_load(net, first), vec3_load(net, first + 1), vec3_load(net, first + 2),
                  vec3_load(net, first + 3), u);
}

/// `net` leads to one patch's PATCH_FLOATS floats.
__device__ inline PatchPoint patch_at(GLOBAL_MEM const float* net, float u, float v) {
  const CubicPoint r0 = patch_row_at(net, 0, u);
  const CubicPoint r1 = patch_row_at(net, 1, u);
  const CubicPoint r2 = patch_row_at(net, 2, u);
  const CubicPoint r3 = patch_row_at(net, 3, u);
  const CubicPoint along_v = cubic_at(r0.point, r1.point, r2.point, r3.point, v);
  const PatchPoint result = {along_v.point, cubic_at(r0.tangent, r1.tangent, r2.tangent, r3.tangent, v).point,
                             along_v.tangent};
  return result;
}
