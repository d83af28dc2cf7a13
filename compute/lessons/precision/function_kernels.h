// Compiled once for each way of working out a function: REAL is the type, and FUNCTION the call.
#pragma once

#include "compute/lessons/lesson_kernels.h"

#ifndef FUNCTION
#define REAL float
#define FUNCTION sin
#endif

/// Thousands of calls for each word stored, so that arithmetic sets the pace. On CUDA, sinf is a polynomial
/// after a careful reduction of the angle; __sinf is one instruction of a special-function unit.
__global__ void sum_function(int turns, float first, float step, float* sums) {
  REAL x = first + step * (float)((int)threadIdx.x % 32);
  REAL sum = 0;
  for (int turn = 0; turn < turns; ++turn) {
    sum += FUNCTION(x);
    x += step;
  }
  sums[(int)(blockIdx.x * blockDim.x + threadIdx.x)] = (float)sum;
}

__global__ void evaluate_function(const float* arguments, REAL* values) {
  values[(int)(blockIdx.x * blockDim.x + threadIdx.x)] =
      FUNCTION((REAL)arguments[(int)(blockIdx.x * blockDim.x + threadIdx.x)]);
}
