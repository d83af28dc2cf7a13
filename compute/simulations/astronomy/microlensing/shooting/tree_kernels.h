// The Barnes–Hut method, which Wambsganss brought to microlensing. Each ray walks a tree of the stars, and
// uses a node's multipole expansion in place of its stars once the node looks small enough.
#pragma once

#include "compute/simulations/astronomy/microlensing/shooting/lens_kernels.h"

enum { TREE_MOMENTS = 4 };

/// Nodes are stored in depth-first order, so a ray needs no stack. It goes to the next node to open this one,
/// and to `skip_to` to pass over its children.
typedef struct {
  float x, y;  ///< The centre of mass.
  float mass;
  float radius;  ///< Zero for a single star.
  float opening_distance_squared;
  int skip_to;
  /// The multipole moments Σ m(z − centre)ᵏ / radiusᵏ as complex pairs, from k = 2. The dipole is zero.
  float moments[2 * TREE_MOMENTS];
} StarNode;

/// In complex numbers, α is the conjugate of Σ m/(z − zᵢ) = w·(mass + Σ momentₖ·(radius·w)ᵏ), where
/// w = 1/(z − centre). The inner loop evaluates that sum by Horner's rule.
__device__ inline Ray walk_tree(Ray ray, int count, GLOBAL_MEM const StarNode* nodes) {
  for (int i = 0; i < count;) {
    GLOBAL_MEM const StarNode* node = nodes + i;
    const float dx = ray.x - node->x;
    const float dy = ray.y - node->y;
    const float d2 = dx * dx + (dy * dy + 1e-30F);
    if (d2 < node->opening_distance_squared) {
      ++i;
      continue;
    }
    const float inverse_d2 = 1.0F / d2;
    const float w_real = dx * inverse_d2;
    const float w_imaginary = -dy * inverse_d2;
    float real = 0.0F;
    float imaginary = 0.0F;
    if (node->radius > 0.0F) {
      UNROLL
      for (int k = TREE_MOMENTS - 1; k >= -1; --k) {
        const float a = node->radius * (real + (k < 0 ? 0.0F : node->moments[k < 0 ? 0 : 2 * k]));
        const float b = node->radius * (imaginary + (k < 0 ? 0.0F : node->moments[k < 0 ? 0 : 2 * k + 1]));
        real = a * w_real - b * w_imaginary;
        imaginary = a * w_imaginary + b * w_real;
      }
    }
    real += node->mass;
    ray.alpha_x += real * w_real - imaginary * w_imaginary;
    ray.alpha_y -= real * w_imaginary + imaginary * w_real;
    i = node->skip_to;
  }
  return ray;
}

__device__ inline void shoot_through_tree(ThreadIndex thread, RayLattice lattice, int first_tile,
                                          int first_pass, int count, const StarNode* nodes,
                                          unsigned* counts) {
  const Ray ray = make_ray(lattice, first_tile + thread.x, first_pass + thread.y);
  if (ray.exists) count_ray(lattice, walk_tree(ray, count, nodes), counts);
}

__device__ inline void trace_through_tree(ThreadIndex thread, RayLattice lattice, int stride, int count,
                                          const StarNode* nodes, Ray* rays) {
  rays[thread.x] = walk_tree(make_ray(lattice, thread.x * stride, 0), count, nodes);
}
