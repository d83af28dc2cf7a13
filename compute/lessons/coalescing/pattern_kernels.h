#pragma once

#include "compute/lessons/lesson_kernels.h"

/// Neighbouring lanes read words that lie `stride` apart. Memory moves in sectors of eight words, so at a
/// stride of 8 a warp moves eight times what it uses.
/// An item copies four, and asks for all before it stores any: one each would not keep the memory busy.
__global__ void copy_pattern(int offset, int stride, const float* from, float* to) {
  const int first = (int)blockIdx.x * 4 * (int)blockDim.x + (int)threadIdx.x;
  float words[4];
  UNROLL
  for (int k = 0; k < 4; ++k) words[k] = from[offset + (Index)(first + k * (int)blockDim.x) * stride];
  UNROLL
  for (int k = 0; k < 4; ++k) to[first + k * (int)blockDim.x] = words[k];
}

/// x += v. In an array of structures a particle's fields lie together, and the next particle is a whole
/// structure away. In a structure of arrays the next particle is the next word.
__global__ void push_particles(int count, int to_next_particle, int to_next_field, float* particles) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  GLOBAL_MEM float* x = particles + (Index)i * to_next_particle;
  if (i < count) x[0] += x[to_next_field];
}
