// Measures the speed and the error of a maths function. The host compiles this once for each way of computing
// it: REAL is float or double, and FUNCTION is a name such as sin, sinf or __sinf.
#pragma once

#ifndef REAL
#define REAL float
#endif
#ifndef FUNCTION
#define FUNCTION sin
#endif

/// A thread makes hundreds of calls for the one word that it stores, so arithmetic sets the pace. sinf is a
/// polynomial after a careful reduction of the angle; __sinf is one instruction of a special-function unit.
__global__ void sum_function(int iterations, float first, float step, float* sums) {
  const int tid = threadIdx.x;
  REAL x = first + step * (float)(tid % 32);
  REAL sum = 0;
  for (int k = 0; k < iterations; ++k) {
    sum += FUNCTION(x);
    x += step;
  }
  const int i = blockIdx.x * blockDim.x + tid;
  sums[i] = (float)sum;
}

/// The host compares these values with its own, in long double.
__global__ void evaluate_function(const float* arguments, REAL* values) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] = FUNCTION((REAL)arguments[i]);
}
