// Kernels that each keep one part of a GPU busy, for the ceilings that the lessons' models start from.
#pragma once

#include "compute/lessons/lesson_kernels.h"

__global__ void do_nothing(int unused) {}

#ifdef WITH_DOUBLE
__global__ void multiply_doubles(int turns, float* sums) {
  const double half_of_one = (double)turns / (double)(2 * turns);
  double a = (int)threadIdx.x, b = a + 1, c = a + 2, d = a + 3;
  for (int turn = 0; turn < turns; ++turn) {
    a = a * half_of_one + 1;
    b = b * half_of_one + 1;
    c = c * half_of_one + 1;
    d = d * half_of_one + 1;
  }
  sums[(int)(blockIdx.x * blockDim.x + threadIdx.x)] = (float)(a + b + c + d);
}
#endif
