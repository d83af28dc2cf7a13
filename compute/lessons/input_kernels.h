// Fills the inputs of every lesson with values that the host can work out for itself, to check an answer.
#pragma once

__global__ void number_values(int count, int period, float* values) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] = (float)(i % period);
}

/// Each word is a hash of its index. On the host, scramble() gives the same.
__global__ void scramble_words(int count, unsigned* words) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  unsigned bits = i;
  bits = (bits ^ (bits >> 16)) * 0x85EBCA6BU;
  bits = (bits ^ (bits >> 13)) * 0xC2B2AE35U;
  words[i] = bits ^ (bits >> 16);
}
