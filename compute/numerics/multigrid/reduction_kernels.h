// Sums and maxima that stay on the device. Their order is fixed, so every run gives the same bits.
#pragma once

#include "compute/device/portable.h"

enum { FOLD_WIDTH = 32 };

/// The sum of some values, and the largest of some others.
typedef struct {
  float sum, largest;
} Partial;

/// A CPU vectorises these two stores, but not a copy of the whole struct.
__device__ inline void store_partial(GLOBAL_MEM Partial* to, Partial partial) {
  to->sum = partial.sum;
  to->largest = partial.largest;
}

/// Combines FOLD_WIDTH partial results, which lie `stride` apart. Any past `count` are left out.
__device__ inline Partial folded(GLOBAL_MEM const Partial* partials, int first, int stride, int count) {
  Partial total = {0.0F, 0.0F};
  UNROLL
  for (int k = 0; k < FOLD_WIDTH; ++k) {
    const int i = first + k * stride;
    const Partial each = partials[i < count ? i : 0];
    total.sum += i < count ? each.sum : 0.0F;
    total.largest = max_of(total.largest, i < count ? each.largest : 0.0F);
  }
  return total;
}

/// One level of the tree. `stride` is the number of threads, so that neighbours read neighbours.
__device__ inline void fold_partials(ThreadIndex thread, int stride, int count, const Partial* partials,
                                     Partial* fewer) {
  fewer[thread.x] = folded(partials, thread.x, stride, count);
}

/// The kernel that needs a reduction's result does the last level itself, which saves a launch.
__device__ inline Partial total_of(GLOBAL_MEM const Partial* last_level) {
  return folded(last_level, 0, 1, FOLD_WIDTH);
}
