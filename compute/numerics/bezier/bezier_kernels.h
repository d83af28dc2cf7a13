// The point and derivatives of a bicubic Bézier patch, for kernels.
#pragma once

#include "compute/numerics/vec3_kernels.h"

/// A patch has 4 × 4 control points, with u fastest. In a buffer, each is three floats.
enum { PATCH_POINTS = 16, PATCH_FLOATS = 48 };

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
