// The Barnes–Hut method, which Wambsganss brought to microlensing: each ray walks a tree of the stars, and
// takes a group whole once it looks small enough.
#pragma once

#include "compute/simulations/astronomy/microlensing/lens_kernels.h"

enum { TREE_MOMENTS = 4 };

/// Groups lie in the order of a walk that opens every one, so a ray needs no stack: it goes to the next to
/// open a group, and to `after` to pass over it.
typedef struct {
  float x, y;  ///< The centre of mass.
  float mass;
  float radius;  ///< Zero for one star.
  float opening_distance_squared;
  int after;
  /// Σ m(z − centre)ᵏ / radiusᵏ as complex numbers, from k = 2. That for k = 1 is zero.
  float moments[2 * TREE_MOMENTS];
} StarGroup;

/// As complex numbers, the deflection is the conjugate of Σ m/(z − zᵢ) = w·(mass + Σ momentₖ·(radius·w)ᵏ),
/// with w = 1/(z − centre).
__device__ inline Ray walk_tree(Ray ray, int count, GLOBAL_MEM const StarGroup* groups) {
  for (int i = 0; i < count;) {
    GLOBAL_MEM const StarGroup* group = groups + i;
    const float dx = ray.x - group->x;
    const float dy = ray.y - group->y;
    const float square = dx * dx + (dy * dy + 1e-30F);
    if (square < group->opening_distance_squared) {
      ++i;
      continue;
    }
    const float inverse = 1.0F / square;
    const float w_real = dx * inverse;
    const float w_imaginary = -dy * inverse;
    float real = 0.0F;
    float imaginary = 0.0F;
    if (group->radius > 0.0F) {
      UNROLL
      for (int k = TREE_MOMENTS - 1; k >= -1; --k) {
        const float a = group->radius * (real + (k < 0 ? 0.0F : group->moments[k < 0 ? 0 : 2 * k]));
        const float b = group->radius * (imaginary + (k < 0 ? 0.0F : group->moments[k < 0 ? 0 : 2 * k + 1]));
        real = a * w_real - b * w_imaginary;
        imaginary = a * w_imaginary + b * w_real;
      }
    }
    real += group->mass;
    ray.bend_x += real * w_real - imaginary * w_imaginary;
    ray.bend_y -= real * w_imaginary + imaginary * w_real;
    i = group->after;
  }
  return ray;
}

__device__ inline void shoot_through_tree(ThreadIndex thread, Shooting shooting, int first_pass, int count,
                                          const StarGroup* groups, unsigned* counts) {
  const Ray ray = aim(shooting, thread.x, first_pass + thread.y);
  if (ray.exists) land(shooting, walk_tree(ray, count, groups), counts);
}

__device__ inline void trace_through_tree(ThreadIndex thread, Shooting shooting, int stride, int count,
                                          const StarGroup* groups, Ray* rays) {
  rays[thread.x] = walk_tree(aim(shooting, thread.x * stride, 0), count, groups);
}
