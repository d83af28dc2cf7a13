// Kernels for two of the ceilings that the lessons' models start from: launches, and double precision.
#pragma once

__global__ void do_nothing(int unused) {}

// Some OpenCL devices have no double precision, so the host defines this for those that do.
#ifdef WITH_DOUBLE

/// Four independent chains of multiply-adds keep the double-precision units busy.
__global__ void multiply_doubles(int iterations, float* sums) {
  // This is 0.5, but the compiler cannot know that, so it cannot simplify the loop.
  const double factor = (double)iterations / (double)(2 * iterations);
  const int tid = threadIdx.x;
  double a = tid, b = a + 1, c = a + 2, d = a + 3;
  for (int k = 0; k < iterations; ++k) {
    a = a * factor + 1;
    b = b * factor + 1;
    c = c * factor + 1;
    d = d * factor + 1;
  }
  const int i = blockIdx.x * blockDim.x + tid;
  sums[i] = (float)(a + b + c + d);
}

#endif
