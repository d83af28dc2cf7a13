// Vector addition, the first kernel in every CUDA textbook.
#pragma once

/// In place of a CPU's loop over i, the launch makes one thread for each i. It is rounded up to whole blocks,
/// so the last block may have threads with nothing to do.
__global__ void add_vectors(int count, const float* a, const float* b, float* c) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) c[i] = a[i] + b[i];
}
