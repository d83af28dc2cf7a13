// The function that kernels minimise: the user's formula, or a fit's χ². It is compiled at run time, after
// objective.cpp has defined DIMENSION and `formula`. A mask also defines IS_MASKED and `is_valid`. A fit also
// defines DATA_OFFSET, which is where its data start in `constants`.
#pragma once

#include "compute/simulations/minimise/problem/values_kernels.h"

#ifdef DATA_OFFSET

/// Returns χ². Each datum is a float4 of x, y, the value and 1/σ, so a whole warp shares one load for it.
__device__ inline float unmasked(const float* point, GLOBAL_MEM const float* constants) {
  GLOBAL_MEM const float4* data = (GLOBAL_MEM const float4*)(constants + DATA_OFFSET);
  const int count = (int)constants[DATA_OFFSET - 1];
  float variables[DIMENSION + 2];
  for (int axis = 0; axis < DIMENSION; ++axis) variables[axis] = point[axis];
  // What matters is a difference of 1 in a sum that may be a million. So terms are added 32 at a time, and
  // Kahan summation recovers what is rounded away when those partial sums are added up.
  float sum = 0.0F;
  float compensation = 0.0F;
  for (int first = 0; first < count; first += 32) {
    float partial_sum = compensation;
    for (int i = first; i < min(first + 32, count); ++i) {
      const float4 datum = data[i];
      variables[DIMENSION] = datum.x;
      variables[DIMENSION + 1] = datum.y;
      const float residual = (datum.z - formula(variables, constants)) * datum.w;
      partial_sum += residual * residual;
    }
    const float previous_sum = sum;
    sum += partial_sum;
    compensation = partial_sum - (sum - previous_sum);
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
