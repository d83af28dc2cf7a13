// Inputs for every lesson, which the host can work out for itself to check an answer.
#pragma once

#include "compute/device/group.h"
#include "compute/device/random_kernels.h"

GRID_KERNEL number_values(int count, int period, GLOBAL float* values) {
  const int i = place_in_grid();
  if (i < count) values[i] = (float)(i % period);
}

GRID_KERNEL scramble_words(int count, GLOBAL unsigned* words) {
  const int i = place_in_grid();
  if (i < count) words[i] = scramble((unsigned)i);
}
