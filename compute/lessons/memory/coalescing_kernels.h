// Patterns of access to global memory: strided, offset, and through two layouts of the same particles.
#pragma once

/// Neighbouring lanes read words that lie `stride` apart. Memory moves in sectors of eight words, so at a
/// stride of 8 a warp moves eight times what it uses. Each thread loads four words before it stores any,
/// since one word a thread would not keep the memory busy.
__global__ void copy_pattern(int offset, int stride, const float* from, float* to) {
  const int threads = blockDim.x;
  const int first = blockIdx.x * 4 * threads + threadIdx.x;
  float words[4];
#pragma unroll
  for (int k = 0; k < 4; ++k) words[k] = from[offset + (size_t)(first + k * threads) * stride];
#pragma unroll
  for (int k = 0; k < 4; ++k) to[first + k * threads] = words[k];
}

/// x += v. In an array of structures a particle's fields lie together, and the next particle is a whole
/// structure away. In a structure of arrays the next particle is the next word.
__global__ void push_particles(int count, int particle_stride, int field_stride, float* particles) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  particles += (size_t)i * particle_stride;
  if (i < count) particles[0] += particles[field_stride];
}
