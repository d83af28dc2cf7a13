// What the marching kernels share.
#pragma once

#include "compute/device/cuda/launch.cuh"
#include "compute/numerics/finite_volume/strips.h"

namespace warpglass {

inline constexpr unsigned all_lanes = 0xFFFFFFFFU;

/// A nearby lane's value. Past the end of the warp, it is the lane's own.
__device__ inline float from_lane_at(float own, int offset) {
  return offset < 0 ? __shfl_up_sync(all_lanes, own, -offset) : __shfl_down_sync(all_lanes, own, offset);
}

/// Into the second-level cache.
__device__ inline void prefetch(const float* memory) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(memory));
}

__device__ inline void keep_largest_of_warp(unsigned* largest, unsigned own) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2)
    own = max(own, __shfl_xor_sync(all_lanes, own, distance));
  if (threadIdx.x % warp_size == 0) atomicMax(largest, own);
}

/// How many blocks of that kernel the GPU runs at once.
template <class Kernel>
int wave_of(Device& device, Kernel* kernel, int threads) {
  int blocks_per_sm = 1;
  check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, kernel, threads, 0),
             "planning a launch");
  return device.sm_count() * blocks_per_sm;
}

}  // namespace warpglass
