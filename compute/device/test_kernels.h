// A kernel that only the tests launch. It lives here because nvcc and the embedded kernel text cover only
// compute/.
#pragma once

#include "compute/device/portable.h"

/// Each thread adds 1 + x + 1000·y + 1000000·z to its own cell, so a thread that is missing, repeated or
/// misplaced shows.
__device__ inline void add_thread_index(ThreadIndex3 thread, int columns, int rows, unsigned* cells) {
  cells[((Index)thread.z * rows + thread.y) * columns + thread.x] +=
      1U + thread.x + 1000U * thread.y + 1000000U * thread.z;
}
