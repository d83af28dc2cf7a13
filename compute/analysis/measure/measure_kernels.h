// Per-element kernels that resample, subtract, count and sample any field.
#pragma once

#include "compute/device/portable.h"

/// Where the cells of one grid lie on another: cell i spans from first + i·step to first + (i + 1)·step.
typedef struct {
  float first, step;
  int cells;  ///< The number of cells in the other grid.
} Span;

/// How much of the other grid's cell `index` lies in the cell that starts at `start`.
__device__ inline float overlap(Span span, float start, int index) {
  return min_of(min_of(start + span.step, (float)span.cells), (float)index + 1.0F) -
         max_of(start, (float)index);
}

/// Each cell takes the mean of those under it, weighted by the area shared. That is what a finite volume
/// of its size would hold, so a fine run can be compared fairly with a coarse one.
__device__ inline void average_cells(ThreadIndex thread, int columns, int rows, Span across, Span up,
                                     Span deep, const float* from, float* to) {
  const int layer = thread.y / rows;
  const float left = across.first + (float)thread.x * across.step;
  const float bottom = up.first + (float)(thread.y % rows) * up.step;
  const float back = deep.first + (float)layer * deep.step;
  float sum = 0.0F;
  float volume = 0.0F;
  for (int z = (int)max_of(back, 0.0F); overlap(deep, back, z) > 0.0F; ++z) {
    for (int y = (int)max_of(bottom, 0.0F); overlap(up, bottom, y) > 0.0F; ++y) {
      for (int x = (int)max_of(left, 0.0F); overlap(across, left, x) > 0.0F; ++x) {
        const float weight = overlap(deep, back, z) * overlap(up, bottom, y) * overlap(across, left, x);
        const float value = from[((Index)z * up.cells + y) * across.cells + x];
        sum += fabsf(value) < infinity() ? weight * value : 0.0F;
        volume += fabsf(value) < infinity() ? weight : 0.0F;
      }
    }
  }
  to[(Index)thread.y * columns + thread.x] = volume > 0.0F ? sum / volume : not_a_number();
}

__device__ inline void subtract_fields(ThreadIndex thread, int columns, const float* b, const float* a,
                                       float* difference) {
  const Index i = (Index)thread.y * columns + thread.x;
  difference[i] = b[i] - a[i];
}

/// Writes (|value|·scale) to the power 0, 1 or 2, and 0 where there is no value. The sums of these make
/// norms.
__device__ inline void raise_magnitudes(ThreadIndex thread, int columns, int power, float scale,
                                        const float* values, float* raised) {
  const Index i = (Index)thread.y * columns + thread.x;
  const float size = fabsf(values[i]) * scale;
  raised[i] = size < infinity() ? (power == 0 ? 1.0F : (power == 1 ? size : size * size)) : 0.0F;
}

/// Different rows count into different copies of the bins, so that a uniform field does not queue at one
/// counter.
__device__ inline void count_in_bins(ThreadIndex thread, int columns, float low, float high, int bins,
                                     int copies, const float* values, unsigned* counts) {
  const float value = values[(Index)thread.y * columns + thread.x];
  if (value >= low && value <= high) {
    const int bin = clamp_index((int)((value - low) / (high - low) * (float)bins), bins);
    atomicAdd(counts + thread.y % copies * bins + bin, 1U);
  }
}

/// A cell number below zero gives NaN.
__device__ inline void gather_cells(ThreadIndex thread, const Index* cells, const float* values,
                                    float* found) {
  const Index cell = cells[thread.x];
  found[thread.x] = cell < 0 ? not_a_number() : values[cell];
}
