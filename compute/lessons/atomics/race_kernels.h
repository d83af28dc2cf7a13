// Two of these kernels are wrong on purpose.
#pragma once

#include "compute/lessons/lesson_kernels.h"

/// Read, add, write. Items that read before another has written all write the same number.
__global__ void count_racing(int is_atomic, unsigned* counter) {
  if (is_atomic != 0) {
    atomicAdd(counter, 1U);
  } else {
    *counter = *counter + 1;
  }
}

/// Each item hands a word to the one opposite. With no barrier, it may look before that one has written.
__global__ void swap_ends(int waits, const unsigned* from, unsigned* to) {
  __shared__ volatile unsigned words[1024];
  words[(int)threadIdx.x] = from[(int)(blockIdx.x * blockDim.x + threadIdx.x)];
  if (waits != 0) __syncthreads();
  to[(int)(blockIdx.x * blockDim.x + threadIdx.x)] = words[(int)blockDim.x - 1 - (int)threadIdx.x];
}
