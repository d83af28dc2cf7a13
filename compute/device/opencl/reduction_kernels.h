// The first pass of each reduction, in plain float: OpenCL promises neither doubles nor 64-bit atomics.
#pragma once

#include "compute/device/portable.h"

/// Item k takes values k·spread, then every `step`th, `turns` times. On a GPU neighbouring items read
/// neighbouring values; on a CPU each item reads a stretch of its own.
typedef struct {
  Index count, spread, step, turns;
} Share;

__device__ inline Index end_of_share(Share share, ThreadIndex thread) {
  const Index end = thread.x * share.spread + share.turns * share.step;
  return end < share.count ? end : share.count;
}

/// Each item's sum as two floats, the second holding what the first rounded away (Knuth's two-sum).
__device__ inline void sum_shares(ThreadIndex thread, Share share, const float* values, float* sums) {
  float high = 0.0F;
  float low = 0.0F;
  for (Index i = thread.x * share.spread; i < end_of_share(share, thread); i += share.step) {
    const float sum = high + values[i];
    const float added = sum - high;
    low += (high - (sum - added)) + (values[i] - added);
    high = sum;
  }
  sums[2 * thread.x] = high;
  sums[2 * thread.x + 1] = fabsf(high) < infinity() ? low : 0.0F;
}

/// The least and the greatest of each item's finite values whose gate is over the threshold.
__device__ inline void range_of_shares(ThreadIndex thread, Share share, const float* values,
                                       const float* gates, float threshold, float* ranges) {
  float low = infinity();
  float high = -infinity();
  for (Index i = thread.x * share.spread; i < end_of_share(share, thread); i += share.step) {
    const int counts = gates[i] > threshold && fabsf(values[i]) < infinity();
    low = min_of(low, counts ? values[i] : infinity());
    high = max_of(high, counts ? values[i] : -infinity());
  }
  ranges[2 * thread.x] = low;
  ranges[2 * thread.x + 1] = high;
}
