// One item, whose every load needs the one before: so nothing hides the wait.
#pragma once

#include "compute/lessons/lesson_kernels.h"

/// A hop goes to another line of the cache.
enum { HOP_WORDS = 33 * 32, LOCAL_WORDS = 2048 };

__global__ void lay_trail(int words, int* trail) {
  trail[(int)(blockIdx.x * blockDim.x + threadIdx.x)] =
      ((int)(blockIdx.x * blockDim.x + threadIdx.x) + HOP_WORDS) % words;
}

__global__ void follow_in_global(int hops, const int* trail, int* place) {
  int at = *place;
  for (int hop = 0; hop < hops; ++hop) at = trail[at];
  *place = at;
}

__global__ void follow_in_shared(int hops, const int* trail, int* place) {
  __shared__ int copy[LOCAL_WORDS];
  for (int word = threadIdx.x; word < LOCAL_WORDS; word += blockDim.x) copy[word] = trail[word];
  __syncthreads();
  if ((int)threadIdx.x != 0) return;
  int at = *place;
  for (int hop = 0; hop < hops; ++hop) at = copy[at];
  *place = at;
}
