#pragma once

#include "compute/lessons/lesson_kernels.h"

enum { RING_WORDS = 34 * 32 };

/// Word w lies in bank w % 32, and a bank gives one word in a pass. Each word here holds the place of the
/// next, so the lanes walk round the ring together and keep their stride.
__global__ void __launch_bounds__(256, 1) read_banks(int stride, int turns, int* ends) {
  __shared__ int ring[RING_WORDS];
  for (int word = threadIdx.x; word < RING_WORDS; word += 256) ring[word] = (word + 1) % RING_WORDS;
  __syncthreads();
  int place = (int)threadIdx.x % 32 * stride;
  for (int turn = 0; turn < turns; ++turn) place = ring[place];
  ends[(int)(blockIdx.x * blockDim.x + threadIdx.x)] = place;
}

/// A group takes a tile of 32 × 32, eight rows at a time. Its lanes read along a row, but to transpose they
/// write down a column, where each needs a sector of its own.
__global__ void __launch_bounds__(256, 1)
    move_directly(int side, int transposes, const float* from, float* to) {
  const int tiles = side / 32;
  const int x = (int)blockIdx.x % tiles * 32 + (int)threadIdx.x % 32;
  const int first_y = (int)blockIdx.x / tiles * 32 + (int)threadIdx.x / 32;
  float values[4];
  UNROLL
  for (int k = 0; k < 4; ++k) values[k] = from[(first_y + 8 * k) * side + x];
  UNROLL
  for (int k = 0; k < 4; ++k) {
    const int y = first_y + 8 * k;
    to[transposes != 0 ? x * side + y : y * side + x] = values[k];
  }
}

/// The turn is made in shared memory, so that main memory is read and written along rows. With a pitch of 32
/// a column lies in one bank. With 33, each row starts one bank further on.
__global__ void __launch_bounds__(256, 1)
    transpose_by_tile(int side, int pitch, const float* from, float* to) {
  __shared__ float tile[32 * 34];
  const int tiles = side / 32;
  const int left = (int)blockIdx.x % tiles * 32;
  const int top = (int)blockIdx.x / tiles * 32;
  const int lane = (int)threadIdx.x % 32;
  const int warp = (int)threadIdx.x / 32;
  UNROLL
  for (int k = 0; k < 32; k += 8)
    tile[(warp + k) * pitch + lane] = from[(top + warp + k) * side + left + lane];
  __syncthreads();
  UNROLL
  for (int k = 0; k < 32; k += 8) to[(left + warp + k) * side + top + lane] = tile[lane * pitch + warp + k];
}
