// The steps of a ray's search that need the type Real, and do not depend on the kind of formula.
#pragma once

#include "compute/simulations/geometry/algebraic/cast_kernels.h"

/// Only its direction matters, and a double's may be beyond a float's range.
__device__ inline void store_gradient(SurfaceHit* hit, Real x, Real y, Real z) {
  const Real size = fabs(x) + fabs(y) + fabs(z);
  hit->gradient[0] = size > 0 ? (float)(x / size) : 0.0F;
  hit->gradient[1] = size > 0 ? (float)(y / size) : 0.0F;
  hit->gradient[2] = size > 0 ? (float)(z / size) : 0.0F;
}

__device__ inline Real t_at(SurfaceRay ray, float fraction) {
  return (Real)ray.start + ((Real)ray.end - (Real)ray.start) * (Real)fraction;
}

/// The first of the formula's numbers turns the unit ball's coordinates into those that its steps expect.
__device__ inline void point_at(SurfaceRay ray, Real t, Real scale, Real* point) {
  UNROLL
  for (int axis = 0; axis < 3; ++axis)
    point[axis] = scale * ((Real)ray.origin[axis] + t * (Real)ray.direction[axis]);
}
