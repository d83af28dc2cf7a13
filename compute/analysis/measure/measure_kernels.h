// Measurements that work on any field.
#pragma once

#include "compute/device/portable.h"

/// Where the cells of one grid lie on another: cell i spans from first + i·step to first + (i + 1)·step.
typedef struct {
  float first, step;
  int cells;  ///< Of the other grid.
} Span;

/// How much of the other grid's cell `index` lies in the cell that starts at `start`.
PORTABLE float overlap(Span span, float start, int index) {
  return min_of(min_of(start + span.step, (float)span.cells), (float)index + 1.0F) -
         max_of(start, (float)index);
}

/// Each cell takes the mean of those under it, weighted by the area shared. That is what a finite volume
/// of its size would hold, so a fine run can be compared fairly with a coarse one.
KERNEL void average_cells(Item item, int columns, int rows, Span across, Span up, Span deep,
                          GLOBAL const float* from, GLOBAL float* to) {
  const int layer = item.y / rows;
  const float left = across.first + (float)item.x * across.step;
  const float bottom = up.first + (float)(item.y % rows) * up.step;
  const float back = deep.first + (float)layer * deep.step;
  float sum = 0.0F;
  float volume = 0.0F;
  for (int z = (int)max_of(back, 0.0F); overlap(deep, back, z) > 0.0F; ++z) {
    for (int y = (int)max_of(bottom, 0.0F); overlap(up, bottom, y) > 0.0F; ++y) {
      for (int x = (int)max_of(left, 0.0F); overlap(across, left, x) > 0.0F; ++x) {
        const float shared = overlap(deep, back, z) * overlap(up, bottom, y) * overlap(across, left, x);
        const float value = from[((Index)z * up.cells + y) * across.cells + x];
        sum += fabsf(value) < infinity() ? shared * value : 0.0F;
        volume += fabsf(value) < infinity() ? shared : 0.0F;
      }
    }
  }
  to[(Index)item.y * columns + item.x] = volume > 0.0F ? sum / volume : not_a_number();
}

KERNEL void subtract_fields(Item item, int columns, GLOBAL const float* b, GLOBAL const float* a,
                            GLOBAL float* difference) {
  const Index i = (Index)item.y * columns + item.x;
  difference[i] = b[i] - a[i];
}

/// (|value|·scale) to the power 0, 1 or 2; and 0 where there is no value. The sums of these make norms.
KERNEL void raise_magnitudes(Item item, int columns, int power, float scale, GLOBAL const float* values,
                             GLOBAL float* raised) {
  const Index i = (Index)item.y * columns + item.x;
  const float size = fabsf(values[i]) * scale;
  raised[i] = size < infinity() ? (power == 0 ? 1.0F : (power == 1 ? size : size * size)) : 0.0F;
}

/// Rows take turns at several copies of the bins, so that a uniform field does not queue at one counter.
KERNEL void count_in_bins(Item item, int columns, float low, float high, int bins, int copies,
                          GLOBAL const float* values, GLOBAL unsigned* counts) {
  const float value = values[(Index)item.y * columns + item.x];
  if (value >= low && value <= high) {
    const int bin = clamp_index((int)((value - low) / (high - low) * (float)bins), bins);
    count_one(counts + item.y % copies * bins + bin);
  }
}

/// A cell number below zero gives NaN.
KERNEL void gather_cells(Item item, GLOBAL const Index* cells, GLOBAL const float* values,
                         GLOBAL float* found) {
  const Index cell = cells[item.x];
  found[item.x] = cell < 0 ? not_a_number() : values[cell];
}
