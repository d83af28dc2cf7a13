// Two ladders of kernels, each from the slowest to the fastest: sums, and then histograms. Blocks have 256
// threads, `count` is a multiple of that, and the results start at zero.
#pragma once

/// This is right, but every thread queues for one word.
__global__ void sum_by_atomics(int count, const unsigned* values, unsigned* total) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(total, values[i]);
}

/// A tree in shared memory, with interleaved addressing. The lanes at work lie ever further apart, so every
/// warp stays partly busy.
__global__ void __launch_bounds__(256, 1)
    sum_interleaved_divergent(int count, const unsigned* values, unsigned* total) {
  __shared__ unsigned sums[256];
  const int tid = threadIdx.x;
  const int i = blockIdx.x * blockDim.x + tid;
  sums[tid] = values[i];
  __syncthreads();
  for (int stride = 1; stride < (int)blockDim.x; stride *= 2) {
    if (tid % (2 * stride) == 0) sums[tid] += sums[tid + stride];
    __syncthreads();
  }
  if (tid == 0) atomicAdd(total, sums[0]);
}

/// The first threads do the same additions, so whole warps drop out. But now they have bank conflicts.
__global__ void __launch_bounds__(256, 1)
    sum_interleaved_conflicting(int count, const unsigned* values, unsigned* total) {
  __shared__ unsigned sums[256];
  const int tid = threadIdx.x;
  const int i = blockIdx.x * blockDim.x + tid;
  sums[tid] = values[i];
  __syncthreads();
  for (int stride = 1; stride < (int)blockDim.x; stride *= 2) {
    const int word = 2 * stride * tid;
    if (word < 256) sums[word] += sums[word + stride];
    __syncthreads();
  }
  if (tid == 0) atomicAdd(total, sums[0]);
}

/// Sequential addressing folds the top half onto the bottom, so neighbouring lanes use neighbouring words.
/// With fewer threads than values, each thread first sums its share in a register, which needs no barrier.
__global__ void __launch_bounds__(256, 1) sum_sequential(int count, const unsigned* values, unsigned* total) {
  __shared__ unsigned sums[256];
  const int tid = threadIdx.x;
  unsigned sum = 0;
  for (int i = blockIdx.x * blockDim.x + tid; i < count; i += gridDim.x * blockDim.x) sum += values[i];
  sums[tid] = sum;
  __syncthreads();
  for (int stride = 128; stride > 0; stride /= 2) {
    if (tid < stride) sums[tid] += sums[tid + stride];
    __syncthreads();
  }
  if (tid == 0) atomicAdd(total, sums[0]);
}

/// Atomics on one word take turns, wherever on the GPU they come from. `bins` is a power of two.
__global__ void count_in_global(int count, int bins, const unsigned* values, unsigned* counts) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&counts[values[i] & (bins - 1)], 1U);
}

/// Each block keeps a histogram of its own in shared memory, and adds it to the global one at the end. `bins`
/// is a power of two, up to 256.
__global__ void __launch_bounds__(256, 1)
    count_in_shared(int count, int bins, const unsigned* values, unsigned* counts) {
  __shared__ unsigned block_counts[256];
  const int tid = threadIdx.x;
  block_counts[tid] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + tid; i < count; i += gridDim.x * blockDim.x)
    atomicAdd(&block_counts[values[i] & (bins - 1)], 1U);
  __syncthreads();
  if (block_counts[tid] > 0) atomicAdd(&counts[tid], block_counts[tid]);
}
