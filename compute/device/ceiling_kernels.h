// Kernels that do nothing but arithmetic, for measuring a device's peak rates.
#pragma once

#include "compute/device/portable.h"

enum { CEILING_CHAINS = 8, CEILING_REPEATS = 2048 };

/// The chains are independent, so the units' throughput sets the pace and not their latency.
__device__ inline void repeat_square_roots(ThreadIndex thread, int columns, float* sums) {
  float values[CEILING_CHAINS];
  for (int chain = 0; chain < CEILING_CHAINS; ++chain) values[chain] = (float)(thread.x + chain + 2);
  for (int repeat = 0; repeat < CEILING_REPEATS; ++repeat) {
    for (int chain = 0; chain < CEILING_CHAINS; ++chain) values[chain] = 1.0F / sqrtf(values[chain]);
  }
  float sum = 0;
  for (int chain = 0; chain < CEILING_CHAINS; ++chain) sum += values[chain];
  sums[thread.y * columns + thread.x] = sum;
}

enum { CEILING_UNROLL = 8, CEILING_MULTIPLY_ADDS = 8 * 8 * 8 };

/// The loops are unrolled in full, so that a CPU can give each thread a vector lane.
__device__ inline float multiply_and_add(float seed, float factor) {
  float values[CEILING_CHAINS];
  UNROLL
  for (int chain = 0; chain < CEILING_CHAINS; ++chain) values[chain] = seed + (float)chain;
  UNROLL
  for (int outer = 0; outer < CEILING_UNROLL; ++outer) {
    UNROLL
    for (int inner = 0; inner < CEILING_UNROLL; ++inner) {
      UNROLL
      for (int chain = 0; chain < CEILING_CHAINS; ++chain) values[chain] = fmaf(values[chain], factor, 1.0F);
    }
  }
  float sum = 0;
  UNROLL
  for (int chain = 0; chain < CEILING_CHAINS; ++chain) sum += values[chain];
  return sum;
}

__device__ inline void multiply_and_add_once(ThreadIndex thread, int columns, float factor, float* sums) {
  sums[thread.y * columns + thread.x] = multiply_and_add((float)thread.x, factor);
}

/// On a GPU, a thread must last long enough for its start and its store to be negligible.
__device__ inline void multiply_and_add_often(ThreadIndex thread, int columns, int repeats, float factor,
                                              float* sums) {
  float sum = (float)thread.x;
  for (int repeat = 0; repeat < repeats; ++repeat) sum = multiply_and_add(sum, factor);
  sums[thread.y * columns + thread.x] = sum;
}
