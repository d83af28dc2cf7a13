#pragma once

#include "compute/lessons/lesson_kernels.h"

/// Neighbouring lanes read words that lie `stride` apart. Memory moves in sectors of eight words, so at a
/// stride of 8 a warp moves eight times what it uses.
/// An item copies four, and asks for all before it stores any: one each would not keep the memory busy.
GRID_KERNEL copy_pattern(int offset, int stride, GLOBAL const float* from, GLOBAL float* to) {
  const int first = group_x() * 4 * group_size() + place_in_group();
  float words[4];
  UNROLLED
  for (int k = 0; k < 4; ++k) words[k] = from[offset + (Index)(first + k * group_size()) * stride];
  UNROLLED
  for (int k = 0; k < 4; ++k) to[first + k * group_size()] = words[k];
}

/// x += v. In an array of structures a particle's fields lie together, and the next particle is a whole
/// structure away. In a structure of arrays the next particle is the next word.
GRID_KERNEL push_particles(int count, int to_next_particle, int to_next_field, GLOBAL float* particles) {
  const int i = place_in_grid();
  GLOBAL float* x = particles + (Index)i * to_next_particle;
  if (i < count) x[0] += x[to_next_field];
}
