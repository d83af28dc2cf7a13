// Two races. Each kernel is wrong on purpose when its first argument is 0, and right when it is 1.
#pragma once

/// Read, add, write. Threads that read before another has written all write the same number.
__global__ void count_racing(int is_atomic, unsigned* counter) {
  if (is_atomic != 0) {
    atomicAdd(counter, 1U);
  } else {
    *counter = *counter + 1;
  }
}

/// Each thread hands a word to the thread at the opposite end of its block. With no barrier, it may read
/// before that thread has written.
__global__ void swap_ends(int has_barrier, const unsigned* from, unsigned* to) {
  __shared__ volatile unsigned words[1024];
  const int tid = threadIdx.x;
  const int i = blockIdx.x * blockDim.x + tid;
  words[tid] = from[i];
  if (has_barrier != 0) __syncthreads();
  to[i] = words[blockDim.x - 1 - tid];
}
