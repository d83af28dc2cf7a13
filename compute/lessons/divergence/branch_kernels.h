#pragma once

#include "compute/lessons/divergence/escape_kernels.h"
#include "compute/lessons/lesson_kernels.h"

/// Each item takes one of `paths`, all equally long. A warp has one instruction at a time, so it goes down
/// every path that any of its lanes takes, with the others switched off.
__global__ void take_paths(int paths, int items_alike, int turns, unsigned* results) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int own = i / items_alike % paths;
  unsigned x = (unsigned)i;
  for (int path = 0; path < paths; ++path) {
    if (path == own) {
      for (int turn = 0; turn < turns; ++turn) x = churn(x, (unsigned)path);
    }
  }
  results[i] = x;
}

/// Each side is long, so the compiler keeps the branch. A warp whose lanes agree jumps over the other side.
__global__ void choose_by_branch(int items_alike, int turns, unsigned* results) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = (unsigned)i;
  if (i / items_alike % 2 == 0) {
    for (int turn = 0; turn < turns; ++turn) x = churn(x, 1U);
  } else {
    for (int turn = 0; turn < turns; ++turn) x = churn_otherwise(x);
  }
  results[i] = x;
}

/// Every lane works out both sides, and keeps one. A compiler does this by itself when the sides are short,
/// since it is cheaper than a jump.
__global__ void choose_by_predicate(int items_alike, int turns, unsigned* results) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned keeps_first = (unsigned)(i / items_alike % 2 - 1);  // All bits, or none.
  unsigned x = (unsigned)i;
  for (int turn = 0; turn < turns; ++turn)
    x = (churn(x, 1U) & keeps_first) | (churn_otherwise(x) & ~keeps_first);
  results[i] = x;
}

/// The order decides only which pixels share a warp.
__global__ void escape_in_order(Square square, int order, int* turns) {
  const int pixel = pixel_of_item(order, square.side, (int)(blockIdx.x * blockDim.x + threadIdx.x));
  turns[pixel] = escape_turns(square, pixel % square.side, pixel / square.side);
}
