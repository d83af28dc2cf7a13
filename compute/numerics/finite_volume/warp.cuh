// Warp shuffles, prefetching and occupancy: what the tuned CUDA kernels of the fluids share.
#pragma once

#include "compute/device/cuda/launch.cuh"
#include "compute/numerics/finite_volume/strips.h"

namespace warpglass {

inline constexpr unsigned full_warp_mask = 0xFFFFFFFFU;

/// The value of the lane `offset` away. Past the end of the warp, a lane gets its own value back.
__device__ inline float shuffle_by(float own, int offset) {
  return offset < 0 ? __shfl_up_sync(full_warp_mask, own, -offset)
                    : __shfl_down_sync(full_warp_mask, own, offset);
}

/// Asks for the memory to be loaded into the L2 cache.
__device__ inline void prefetch(const float* memory) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(memory));
}

/// Reduces across the warp with shuffles first, so that only one lane needs an atomic.
__device__ inline void warp_atomic_max(unsigned* maximum, unsigned own) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2)
    own = max(own, __shfl_xor_sync(full_warp_mask, own, distance));
  if (threadIdx.x % warp_size == 0) atomicMax(maximum, own);
}

/// How many blocks of that kernel the GPU runs at once.
template <class Kernel>
int blocks_per_wave(Device& device, Kernel* kernel, int threads) {
  int blocks_per_sm = 1;
  check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, kernel, threads, 0),
             "planning a launch");
  return device.sm_count() * blocks_per_sm;
}

}  // namespace warpglass
