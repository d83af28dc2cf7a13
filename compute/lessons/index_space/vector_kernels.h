#pragma once

#include "compute/lessons/lesson_kernels.h"

/// The loop is gone: the launch makes one item for each i. It is rounded up to whole groups, so the last may
/// have items with nothing to do.
GRID_KERNEL add_vectors(int count, GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* c) {
  const int i = group_x() * group_size() + place_in_group();
  if (i < count) c[i] = a[i] + b[i];
}
