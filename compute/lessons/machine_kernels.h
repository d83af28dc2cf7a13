// Kernels that each keep one part of a GPU busy, for the ceilings that the lessons' models start from.
#pragma once

#include "compute/lessons/lesson_kernels.h"

GRID_KERNEL do_nothing(int unused) {}

#ifdef WITH_DOUBLE
GRID_KERNEL multiply_doubles(int turns, GLOBAL float* sums) {
  const double half_of_one = (double)turns / (double)(2 * turns);
  double a = place_in_group(), b = a + 1, c = a + 2, d = a + 3;
  for (int turn = 0; turn < turns; ++turn) {
    a = a * half_of_one + 1;
    b = b * half_of_one + 1;
    c = c * half_of_one + 1;
    d = d * half_of_one + 1;
  }
  sums[place_in_grid()] = (float)(a + b + c + d);
}
#endif
