// Compiled at run time, after objective.cpp has defined DIMENSION and the user's `formula`; with IS_MASKED,
// their `is_valid`; and with FIRST_DATUM, where a fit's data lie among the constants.
#pragma once

#include "compute/simulations/minimise/values_kernels.h"

#ifdef FIRST_DATUM

/// χ². A datum is x, y, the value and 1/σ: one load, which all items of a warp share.
__device__ inline float unmasked(const float* point, GLOBAL_MEM const float* constants) {
  GLOBAL_MEM const float4* data = (GLOBAL_MEM const float4*)(constants + FIRST_DATUM);
  const int count = (int)constants[FIRST_DATUM - 1];
  float variables[DIMENSION + 2];
  for (int axis = 0; axis < DIMENSION; ++axis) variables[axis] = point[axis];
  // What matters is a difference of 1 in a sum that may be a million. So short sums go into a long one,
  // and Kahan's trick recovers what that rounds away.
  float sum = 0.0F;
  float lost = 0.0F;
  for (int first = 0; first < count; first += 32) {
    float part = lost;
    for (int i = first; i < min(first + 32, count); ++i) {
      const float4 datum = data[i];
      variables[DIMENSION] = datum.x;
      variables[DIMENSION + 1] = datum.y;
      const float residual = (datum.z - formula(variables, constants)) * datum.w;
      part += residual * residual;
    }
    const float before = sum;
    sum += part;
    lost = part - (sum - before);
  }
  return sum;
}

#else

__device__ inline float unmasked(const float* point, GLOBAL_MEM const float* constants) {
  return formula(point, constants);
}

#endif

__device__ inline float objective(const float* point, GLOBAL_MEM const float* constants) {
#ifdef IS_MASKED
  if (!(fabsf(is_valid(point, constants)) > 0.0F)) return masked_value();
#endif
  return unmasked(point, constants);
}
