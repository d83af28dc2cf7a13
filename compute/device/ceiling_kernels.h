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
