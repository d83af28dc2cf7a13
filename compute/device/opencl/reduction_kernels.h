// The first pass of each reduction, in plain float, since OpenCL promises neither doubles nor 64-bit atomics.
#pragma once

#include "compute/device/portable.h"

/// How `count` values are shared among threads. Thread k starts at k·spacing, and takes `iterations` values
/// that are `stride` apart. On a GPU, neighbouring threads read neighbouring values. On a CPU, each thread
/// reads a stretch of its own.
typedef struct {
  Index count, spacing, stride, iterations;
} Partition;

__device__ inline Index end_of_part(Partition parts, ThreadIndex thread) {
  const Index end = thread.x * parts.spacing + parts.iterations * parts.stride;
  return end < parts.count ? end : parts.count;
}

/// Writes each thread's sum as two floats. The second holds what the first rounded away (Knuth's two-sum).
__device__ inline void partial_sums(ThreadIndex thread, Partition parts, const float* values, float* sums) {
  float high = 0.0F;
  float low = 0.0F;
  for (Index i = thread.x * parts.spacing; i < end_of_part(parts, thread); i += parts.stride) {
    const float sum = high + values[i];
    const float added = sum - high;
    low += (high - (sum - added)) + (values[i] - added);
    high = sum;
  }
  sums[2 * thread.x] = high;
  sums[2 * thread.x + 1] = fabsf(high) < infinity() ? low : 0.0F;
}

/// Writes the minimum and maximum of each thread's finite values, where the mask is over the threshold.
__device__ inline void partial_ranges(ThreadIndex thread, Partition parts, const float* values,
                                      const float* mask, float threshold, float* ranges) {
  float low = infinity();
  float high = -infinity();
  for (Index i = thread.x * parts.spacing; i < end_of_part(parts, thread); i += parts.stride) {
    const int counts = mask[i] > threshold && fabsf(values[i]) < infinity();
    low = min_of(low, counts ? values[i] : infinity());
    high = max_of(high, counts ? values[i] : -infinity());
  }
  ranges[2 * thread.x] = low;
  ranges[2 * thread.x + 1] = high;
}
