#pragma once

#include "compute/device/portable.h"

enum { CEILING_CHAINS = 8, CEILING_REPEATS = 2048 };

/// Independent chains, so that the units' throughput sets the pace and not their latency.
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

enum { CEILING_ROUNDS = 8, CEILING_MULTIPLY_ADDS = 8 * 8 * 8 };

/// Written out in full, so that a CPU can give each item a vector lane.
__device__ inline float multiply_and_add(float seed, float factor) {
  float values[CEILING_CHAINS];
  UNROLL
  for (int chain = 0; chain < CEILING_CHAINS; ++chain) values[chain] = seed + (float)chain;
  UNROLL
  for (int round = 0; round < CEILING_ROUNDS; ++round) {
    UNROLL
    for (int turn = 0; turn < CEILING_ROUNDS; ++turn) {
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

/// On a GPU, an item must last long enough for its start and its store to count for nothing.
__device__ inline void multiply_and_add_often(ThreadIndex thread, int columns, int repeats, float factor,
                                              float* sums) {
  float sum = (float)thread.x;
  for (int repeat = 0; repeat < repeats; ++repeat) sum = multiply_and_add(sum, factor);
  sums[thread.y * columns + thread.x] = sum;
}
