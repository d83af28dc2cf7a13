#pragma once

#include "compute/lessons/lesson_kernels.h"

/// A warp asks for a word, and can do nothing until it comes. Only other warps keep the memory busy
/// meanwhile.
GRID_KERNEL copy_one_at_a_time(int count, GLOBAL const float* from, GLOBAL float* to) {
#pragma unroll 1
  for (int i = place_in_grid(); i < count; i += grid_size()) to[i] = from[i];
}

/// Here it asks for four before it needs any, so a quarter of the warps hide as much waiting.
GRID_KERNEL copy_four_at_a_time(int count, GLOBAL const float* from, GLOBAL float* to) {
#pragma unroll 1
  for (int i = place_in_grid(); i < count / 4; i += grid_size()) {
    float words[4];
    UNROLLED
    for (int k = 0; k < 4; ++k) words[k] = from[i + k * (count / 4)];
    UNROLLED
    for (int k = 0; k < 4; ++k) to[i + k * (count / 4)] = words[k];
  }
}
