// Inputs for every lesson, which the host can work out for itself to check an answer.
#pragma once

#include "compute/device/portable.h"
#include "compute/device/random_kernels.h"

__global__ void number_values(int count, int period, float* values) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] = (float)(i % period);
}

__global__ void scramble_words(int count, unsigned* words) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) words[i] = scramble((unsigned)i);
}
