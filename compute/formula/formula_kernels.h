// The functions that a formula's kernel source calls. On NVIDIA GPUs each fast_* function is a single
// special-function instruction, whose error is about that of rounding the argument to a float.
#pragma once

#include "compute/device/portable.h"

#ifdef __CUDA_ARCH__
__device__ inline float fast_sin(float a) { return __sinf(a); }
__device__ inline float fast_cos(float a) { return __cosf(a); }
__device__ inline float fast_exp(float a) { return __expf(a); }
__device__ inline float fast_log(float a) { return __logf(a); }
#elif defined(NATIVE_MATH)
__device__ inline float fast_sin(float a) { return native_sin(a); }
__device__ inline float fast_cos(float a) { return native_cos(a); }
__device__ inline float fast_exp(float a) { return native_exp(a); }
__device__ inline float fast_log(float a) { return native_log(a); }
#else
__device__ inline float fast_sin(float a) { return sin(a); }
__device__ inline float fast_cos(float a) { return cos(a); }
__device__ inline float fast_exp(float a) { return exp(a); }
__device__ inline float fast_log(float a) { return log(a); }
#endif

/// Does what Lookup::at_time does, in float32. `series` holds the times, and then the values.
__device__ inline float series_at(GLOBAL_MEM const float* series, int rows, float time) {
  int before = 0;
  for (int after = rows - 1; after - before > 1;) {
    const int middle = (before + after) / 2;
    const int is_past = series[middle] <= time;
    before = is_past ? middle : before;
    after = is_past ? after : middle;
  }
  const float first = series[rows + before];
  const float second = series[rows + before + 1];
  if (time < series[before]) return first;
  if (time >= series[before + 1]) return second;
  return first + (second - first) * (time - series[before]) / (series[before + 1] - series[before]);
}

/// Does what Lookup::interpolated or Lookup::nearest does, in float32. `grid` holds the corner's x and y, the
/// cells per unit of x and of y, and then the values.
__device__ inline float grid_at(GLOBAL_MEM const float* grid, int columns, int rows, int interpolates,
                                float x, float y) {
  const float across = (x - grid[0]) * grid[2];
  const float up = (y - grid[1]) * grid[3];
  const float slack = 1e-4F + 1e-6F * (float)(columns + rows);
  const bool is_within =
      across >= -slack && across <= (float)columns + slack && up >= -slack && up <= (float)rows + slack;
  if (!is_within) return not_a_number();
  GLOBAL_MEM const float* values = grid + 4;
  const float nearest =
      values[(Index)clamp_index((int)up, rows) * columns + clamp_index((int)across, columns)];
  const float column = max_of(across - 0.5F, 0.0F);
  const float row = max_of(up - 0.5F, 0.0F);
  const int left = clamp_index((int)column, columns);
  const int right = clamp_index(left + 1, columns);
  GLOBAL_MEM const float* lower = values + (Index)clamp_index((int)row, rows) * columns;
  GLOBAL_MEM const float* upper = values + (Index)clamp_index((int)row + 1, rows) * columns;
  const float below = lower[left] + (column - (float)left) * (lower[right] - lower[left]);
  const float above = upper[left] + (column - (float)left) * (upper[right] - upper[left]);
  const float blend = below + (row - (float)(int)row) * (above - below);
  return interpolates && fabsf(blend) < infinity() ? blend : nearest;
}
