#pragma once

#include "compute/lessons/lesson_kernels.h"

/// Right, but every item queues for one word.
GRID_KERNEL sum_by_atomics(int count, GLOBAL const unsigned* values, GLOBAL unsigned* total) {
  count_many(total, values[place_in_grid()]);
}

/// A tree in shared memory. The lanes at work lie ever further apart, so every warp stays partly busy.
GROUP_KERNEL(256, 1) sum_by_spread_lanes(int count, GLOBAL const unsigned* values, GLOBAL unsigned* total) {
  SHARED unsigned sums[256];
  const int own = place_in_group();
  sums[own] = values[place_in_grid()];
  wait_for_group();
  for (int gap = 1; gap < group_size(); gap *= 2) {
    if (own % (2 * gap) == 0) sums[own] += sums[own + gap];
    wait_for_group();
  }
  if (own == 0) count_many(total, sums[0]);
}

/// The same additions by the first lanes, so that whole warps drop out. But now they meet in the banks.
GROUP_KERNEL(256, 1) sum_by_spread_words(int count, GLOBAL const unsigned* values, GLOBAL unsigned* total) {
  SHARED unsigned sums[256];
  const int own = place_in_group();
  sums[own] = values[place_in_grid()];
  wait_for_group();
  for (int gap = 1; gap < group_size(); gap *= 2) {
    if (2 * gap * own < 256) sums[2 * gap * own] += sums[2 * gap * own + gap];
    wait_for_group();
  }
  if (own == 0) count_many(total, sums[0]);
}

/// The top half is folded onto the bottom: neighbouring lanes, and neighbouring words. With fewer items than
/// values, each first sums its share in a register, where nothing needs a barrier.
GROUP_KERNEL(256, 1) sum_by_folding(int count, GLOBAL const unsigned* values, GLOBAL unsigned* total) {
  SHARED unsigned sums[256];
  const int own = place_in_group();
  unsigned sum = 0;
  for (int i = place_in_grid(); i < count; i += grid_size()) sum += values[i];
  sums[own] = sum;
  wait_for_group();
  for (int gap = 128; gap > 0; gap /= 2) {
    if (own < gap) sums[own] += sums[own + gap];
    wait_for_group();
  }
  if (own == 0) count_many(total, sums[0]);
}

/// Atomics on one word take turns, wherever on the GPU they come from.
GRID_KERNEL count_in_global(int count, int bins, GLOBAL const unsigned* values, GLOBAL unsigned* counts) {
  count_one(counts + (values[place_in_grid()] & (unsigned)(bins - 1)));
}

/// Each group keeps a histogram of its own, and adds it to the real one at the end.
GROUP_KERNEL(256, 1)
count_in_groups(int count, int bins, GLOBAL const unsigned* values, GLOBAL unsigned* counts) {
  SHARED unsigned own[256];
  own[place_in_group()] = 0;
  wait_for_group();
  for (int i = place_in_grid(); i < count; i += grid_size())
    count_in_shared(own + (values[i] & (unsigned)(bins - 1)), 1);
  wait_for_group();
  if (own[place_in_group()] > 0) count_many(counts + place_in_group(), own[place_in_group()]);
}
