#pragma once

#include "compute/device/portable.h"

enum { CEILING_CHAINS = 8, CEILING_REPEATS = 2048 };

/// Independent chains, so that the units' throughput sets the pace and not their latency.
KERNEL void repeat_square_roots(Item item, int columns, GLOBAL float* sums) {
  float values[CEILING_CHAINS];
  for (int chain = 0; chain < CEILING_CHAINS; ++chain) values[chain] = (float)(item.x + chain + 2);
  for (int repeat = 0; repeat < CEILING_REPEATS; ++repeat) {
    for (int chain = 0; chain < CEILING_CHAINS; ++chain) values[chain] = 1.0F / sqrtf(values[chain]);
  }
  float sum = 0;
  for (int chain = 0; chain < CEILING_CHAINS; ++chain) sum += values[chain];
  sums[item.y * columns + item.x] = sum;
}

enum { CEILING_ROUNDS = 8, CEILING_MULTIPLY_ADDS = 8 * 8 * 8 };

/// Written out in full, so that a CPU can give each item a vector lane.
PORTABLE float multiply_and_add(float seed, float factor) {
  float values[CEILING_CHAINS];
  UNROLLED
  for (int chain = 0; chain < CEILING_CHAINS; ++chain) values[chain] = seed + (float)chain;
  UNROLLED
  for (int round = 0; round < CEILING_ROUNDS; ++round) {
    UNROLLED
    for (int turn = 0; turn < CEILING_ROUNDS; ++turn) {
      UNROLLED
      for (int chain = 0; chain < CEILING_CHAINS; ++chain) values[chain] = fmaf(values[chain], factor, 1.0F);
    }
  }
  float sum = 0;
  UNROLLED
  for (int chain = 0; chain < CEILING_CHAINS; ++chain) sum += values[chain];
  return sum;
}

KERNEL void multiply_and_add_once(Item item, int columns, float factor, GLOBAL float* sums) {
  sums[item.y * columns + item.x] = multiply_and_add((float)item.x, factor);
}

/// On a GPU, an item must last long enough for its start and its store to count for nothing.
KERNEL void multiply_and_add_often(Item item, int columns, int repeats, float factor, GLOBAL float* sums) {
  float sum = (float)item.x;
  for (int repeat = 0; repeat < repeats; ++repeat) sum = multiply_and_add(sum, factor);
  sums[item.y * columns + item.x] = sum;
}
