// The two kernels by which a GPU's speed is judged: one limited by memory, and one by arithmetic.
#pragma once

#include "compute/device/portable.h"

__device__ inline void check_memory_speed(ThreadIndex thread, const float* from, float* to) {
  to[thread.x] = from[thread.x];
}

enum { SPEED_CHECK_CHAINS = 8, SPEED_CHECK_REPEATS = 128 };

/// The chains are independent, so the units' throughput sets the pace and not their latency.
__device__ inline void check_arithmetic_speed(ThreadIndex thread, float factor, float* sums) {
  float values[SPEED_CHECK_CHAINS];
  UNROLL
  for (int chain = 0; chain < SPEED_CHECK_CHAINS; ++chain) values[chain] = (float)(thread.x + chain);
  for (int repeat = 0; repeat < SPEED_CHECK_REPEATS; ++repeat) {
    UNROLL
    for (int chain = 0; chain < SPEED_CHECK_CHAINS; ++chain) values[chain] = values[chain] * factor + 1.0F;
  }
  float sum = 0;
  UNROLL
  for (int chain = 0; chain < SPEED_CHECK_CHAINS; ++chain) sum += values[chain];
  sums[thread.x] = sum;
}
