// What the marching kernels share.
#pragma once

#include <algorithm>
#include <cmath>

#include "compute/device/cuda/launch.cuh"

namespace warpglass {

inline constexpr unsigned all_lanes = 0xFFFFFFFFU;

/// A nearby lane's value. Past the end of the warp, it is the lane's own.
__device__ inline float from_lane_at(float own, int offset) {
  return offset < 0 ? __shfl_up_sync(all_lanes, own, -offset) : __shfl_down_sync(all_lanes, own, offset);
}

__device__ inline void keep_largest_of_warp(unsigned* largest, unsigned own) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2)
    own = max(own, __shfl_xor_sync(all_lanes, own, distance));
  if (threadIdx.x % warp_size == 0) atomicMax(largest, own);
}

/// How many of `length` rows a strip should march along. It spends about one row's work on starting, so long
/// ones waste less. But blocks run in waves, and the GPU idles in a last wave that is not full; and a small
/// grid must be cut finely, or most of the GPU has nothing to do. This takes the length with the least time.
template <class Kernel>
int strip_length(Device& device, Kernel* kernel, int threads, int length, int blocks_across) {
  int blocks_on_multiprocessor = 1;
  check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_on_multiprocessor, kernel, threads, 0),
             "planning a launch");
  const double wave = 1.0 * cuda_multiprocessors(device) * blocks_on_multiprocessor;
  const auto time_of = [&](int strip) {
    const double waves = blocks_across * (1.0 * blocks_for(length, strip)) / wave;
    // Blocks drift apart, so after a few waves the last is about half wasted however full it is.
    return (strip + 1.5) * (waves < 3 ? std::ceil(waves) : waves + 0.5);
  };

  int best = std::max(2, blocks_for(length, 65'535));
  for (int strip = best; strip <= 36; ++strip) best = time_of(strip) < time_of(best) ? strip : best;
  return best;
}

}  // namespace warpglass
