#pragma once

#include "compute/lessons/lesson_kernels.h"

/// A warp asks for a word, and can do nothing until it comes. Only other warps keep the memory busy
/// meanwhile.
__global__ void copy_one_at_a_time(int count, const float* from, float* to) {
#pragma unroll 1
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) to[i] = from[i];
}

/// Here it asks for four before it needs any, so a quarter of the warps hide as much waiting.
__global__ void copy_four_at_a_time(int count, const float* from, float* to) {
#pragma unroll 1
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count / 4; i += gridDim.x * blockDim.x) {
    float words[4];
    UNROLL
    for (int k = 0; k < 4; ++k) words[k] = from[i + k * (count / 4)];
    UNROLL
    for (int k = 0; k < 4; ++k) to[i + k * (count / 4)] = words[k];
  }
}
