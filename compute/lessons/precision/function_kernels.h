// Compiled once for each way of working out a function: REAL is the type, and FUNCTION the call.
#pragma once

#include "compute/lessons/lesson_kernels.h"

#ifndef FUNCTION
#define REAL float
#define FUNCTION sin
#endif

/// Thousands of calls for each word stored, so that arithmetic sets the pace. On CUDA, sinf is a polynomial
/// after a careful reduction of the angle; __sinf is one instruction of a special-function unit.
GRID_KERNEL sum_function(int turns, float first, float step, GLOBAL float* sums) {
  REAL x = first + step * (float)(place_in_group() % 32);
  REAL sum = 0;
  for (int turn = 0; turn < turns; ++turn) {
    sum += FUNCTION(x);
    x += step;
  }
  sums[place_in_grid()] = (float)sum;
}

GRID_KERNEL evaluate_function(GLOBAL const float* arguments, GLOBAL REAL* values) {
  values[place_in_grid()] = FUNCTION((REAL)arguments[place_in_grid()]);
}
