// Vectors in space, for kernels.
#pragma once

#include "compute/device/portable.h"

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
/// a + s b.
__device__ inline Vec3 vec3_add_scaled(Vec3 a, float s, Vec3 b) { return vec3_add(a, vec3_scale(s, b)); }
__device__ inline float vec3_dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
__device__ inline Vec3 vec3_cross(Vec3 a, Vec3 b) {
  return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
__device__ inline float vec3_square(Vec3 a) { return vec3_dot(a, a); }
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
