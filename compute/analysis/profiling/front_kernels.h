// Marks the cells that are wet, or that lie in a shock, with one bit for each.
#pragma once

#include "compute/device/portable.h"

/// A shock is where the pressure changes by this fraction across a cell.
#define SHOCK_JUMP 0.15F

/// A thread takes 32 cells of a row, and sets a bit for each that is deeper than `dry`, or lies in a shock.
__device__ inline void mark_fronts(ThreadIndex thread, int columns, int rows, Index first, int is_shock,
                                   float dry, const float* values, unsigned* words) {
  GLOBAL_MEM const float* row = values + first + (Index)thread.y * columns;
  const int up = thread.y + 1 < rows ? columns : 0;
  const int down = thread.y > 0 ? columns : 0;
  unsigned word = 0;
  for (int bit = 0; bit < 32; ++bit) {
    const int x = clamp_index(32 * thread.x + bit, columns);
    const float jump = fabsf(row[clamp_index(x + 1, columns)] - row[clamp_index(x - 1, columns)]) +
                       fabsf(row[x + up] - row[x - down]);
    word |= (unsigned)(is_shock != 0 ? jump > SHOCK_JUMP * row[x] : row[x] > dry) << bit;
  }
  words[thread.y * ((columns + 31) / 32) + thread.x] = word;
}
