// The arithmetic of this lesson, which the host repeats to check each answer.
#pragma once

#include "compute/device/portable.h"

/// A little work that no compiler can shorten. Each `path` does its own.
__device__ inline unsigned churn(unsigned x, unsigned path) { return (x ^ x >> 7) * 0x2545F491U + path; }
__device__ inline unsigned churn_otherwise(unsigned x) { return (x ^ x >> 11) * 0x9E3779B1U + 7U; }

/// A square of `side` pixels in the complex plane.
typedef struct {
  float left, bottom, step;
  int side;
  int max_turns;
} Square;

/// Turns of z → z² + c until z escapes. A warp goes on until its last lane has finished. The fused
/// multiply-adds are written out so that every processor rounds alike.
__device__ inline int escape_turns(Square square, int column, int row) {
  const float cx = fmaf((float)column + 0.5F, square.step, square.left);
  const float cy = fmaf((float)row + 0.5F, square.step, square.bottom);
  float x = 0;
  float y = 0;
  int turns = 0;
  while (turns < square.max_turns && fmaf(x, x, y * y) <= 4.0F) {
    const float next_x = fmaf(x, x, fmaf(-y, y, cx));
    y = fmaf(x + x, y, cy);
    x = next_x;
    ++turns;
  }
  return turns;
}

enum { ORDER_TILES, ORDER_ROWS, ORDER_SCATTERED };

/// The pixel that item i takes. `side` is a power of two.
__device__ inline int pixel_of_item(int order, int side, int i) {
  if (order == ORDER_ROWS) return i;
  if (order == ORDER_SCATTERED) return (int)((unsigned)i * 0x9E3779B1U % (unsigned)(side * side));
  const int tile = i / 32;
  return (tile / (side / 8) * 4 + i % 32 / 8) * side + tile % (side / 8) * 8 + i % 8;
}

__device__ inline void draw_escapes(ThreadIndex thread, Square square, float* turns) {
  turns[thread.y * square.side + thread.x] = (float)escape_turns(square, thread.x, thread.y);
}
