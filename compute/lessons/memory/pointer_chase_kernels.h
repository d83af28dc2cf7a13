// Pointer chasing measures the latency of a load. One thread follows a chain in which each word holds the
// index of the next. The length of the chain decides whether it fits in L1, in L2 or only in global memory.
#pragma once

/// A hop is long enough to land in another cache line.
enum { HOP_WORDS = 33 * 32, SHARED_WORDS = 2048 };

__global__ void build_chain(int words, int* next) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  next[i] = (i + HOP_WORDS) % words;
}

/// Launch one thread. Each load needs the result of the one before, so nothing hides the wait.
__global__ void chase_in_global(int hops, const int* next, int* position) {
  int index = *position;
  for (int hop = 0; hop < hops; ++hop) index = next[index];
  *position = index;
}

/// Launch one block. It copies the chain into shared memory, and then one of its threads follows it.
__global__ void chase_in_shared(int hops, const int* next, int* position) {
  __shared__ int shared_next[SHARED_WORDS];
  for (int word = threadIdx.x; word < SHARED_WORDS; word += blockDim.x) shared_next[word] = next[word];
  __syncthreads();
  if (threadIdx.x != 0) return;
  int index = *position;
  for (int hop = 0; hop < hops; ++hop) index = shared_next[index];
  *position = index;
}
