#pragma once

#include "compute/lessons/lesson_kernels.h"

/// Right, but every item queues for one word.
__global__ void sum_by_atomics(int count, const unsigned* values, unsigned* total) {
  atomicAdd(total, values[(int)(blockIdx.x * blockDim.x + threadIdx.x)]);
}

/// A tree in shared memory. The lanes at work lie ever further apart, so every warp stays partly busy.
__global__ void __launch_bounds__(256, 1)
    sum_by_spread_lanes(int count, const unsigned* values, unsigned* total) {
  __shared__ unsigned sums[256];
  const int own = threadIdx.x;
  sums[own] = values[(int)(blockIdx.x * blockDim.x + threadIdx.x)];
  __syncthreads();
  for (int gap = 1; gap < (int)blockDim.x; gap *= 2) {
    if (own % (2 * gap) == 0) sums[own] += sums[own + gap];
    __syncthreads();
  }
  if (own == 0) atomicAdd(total, sums[0]);
}

/// The same additions by the first lanes, so that whole warps drop out. But now they meet in the banks.
__global__ void __launch_bounds__(256, 1)
    sum_by_spread_words(int count, const unsigned* values, unsigned* total) {
  __shared__ unsigned sums[256];
  const int own = threadIdx.x;
  sums[own] = values[(int)(blockIdx.x * blockDim.x + threadIdx.x)];
  __syncthreads();
  for (int gap = 1; gap < (int)blockDim.x; gap *= 2) {
    if (2 * gap * own < 256) sums[2 * gap * own] += sums[2 * gap * own + gap];
    __syncthreads();
  }
  if (own == 0) atomicAdd(total, sums[0]);
}

/// The top half is folded onto the bottom: neighbouring lanes, and neighbouring words. With fewer items than
/// values, each first sums its share in a register, where nothing needs a barrier.
__global__ void __launch_bounds__(256, 1) sum_by_folding(int count, const unsigned* values, unsigned* total) {
  __shared__ unsigned sums[256];
  const int own = threadIdx.x;
  unsigned sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    sum += values[i];
  sums[own] = sum;
  __syncthreads();
  for (int gap = 128; gap > 0; gap /= 2) {
    if (own < gap) sums[own] += sums[own + gap];
    __syncthreads();
  }
  if (own == 0) atomicAdd(total, sums[0]);
}

/// Atomics on one word take turns, wherever on the GPU they come from.
__global__ void count_in_global(int count, int bins, const unsigned* values, unsigned* counts) {
  atomicAdd(counts + (values[(int)(blockIdx.x * blockDim.x + threadIdx.x)] & (unsigned)(bins - 1)), 1U);
}

/// Each group keeps a histogram of its own, and adds it to the real one at the end.
__global__ void __launch_bounds__(256, 1)
    count_in_groups(int count, int bins, const unsigned* values, unsigned* counts) {
  __shared__ unsigned own[256];
  own[(int)threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    atomicAdd(own + (values[i] & (unsigned)(bins - 1)), 1);
  __syncthreads();
  if (own[(int)threadIdx.x] > 0) atomicAdd(counts + (int)threadIdx.x, own[(int)threadIdx.x]);
}
