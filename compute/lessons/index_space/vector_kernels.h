#pragma once

#include "compute/lessons/lesson_kernels.h"

/// The loop is gone: the launch makes one item for each i. It is rounded up to whole groups, so the last may
/// have items with nothing to do.
__global__ void add_vectors(int count, const float* a, const float* b, float* c) {
  const int i = (int)blockIdx.x * (int)blockDim.x + (int)threadIdx.x;
  if (i < count) c[i] = a[i] + b[i];
}
