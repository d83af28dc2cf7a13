#pragma once

#include "compute/lessons/lesson_kernels.h"

enum { RING_WORDS = 34 * 32 };

/// Word w lies in bank w % 32, and a bank gives one word in a pass. Each word here holds the place of the
/// next, so the lanes walk round the ring together and keep their stride.
GROUP_KERNEL(256, 1) read_banks(int stride, int turns, GLOBAL int* ends) {
  SHARED int ring[RING_WORDS];
  for (int word = place_in_group(); word < RING_WORDS; word += 256) ring[word] = (word + 1) % RING_WORDS;
  wait_for_group();
  int place = place_in_group() % 32 * stride;
  for (int turn = 0; turn < turns; ++turn) place = ring[place];
  ends[place_in_grid()] = place;
}

/// A group takes a tile of 32 × 32, eight rows at a time. Its lanes read along a row, but to transpose they
/// write down a column, where each needs a sector of its own.
GROUP_KERNEL(256, 1) move_directly(int side, int transposes, GLOBAL const float* from, GLOBAL float* to) {
  const int tiles = side / 32;
  const int x = group_x() % tiles * 32 + place_in_group() % 32;
  const int first_y = group_x() / tiles * 32 + place_in_group() / 32;
  float values[4];
  UNROLLED
  for (int k = 0; k < 4; ++k) values[k] = from[(first_y + 8 * k) * side + x];
  UNROLLED
  for (int k = 0; k < 4; ++k) {
    const int y = first_y + 8 * k;
    to[transposes != 0 ? x * side + y : y * side + x] = values[k];
  }
}

/// The turn is made in shared memory, so that main memory is read and written along rows. With a pitch of 32
/// a column lies in one bank. With 33, each row starts one bank further on.
GROUP_KERNEL(256, 1) transpose_by_tile(int side, int pitch, GLOBAL const float* from, GLOBAL float* to) {
  SHARED float tile[32 * 34];
  const int tiles = side / 32;
  const int left = group_x() % tiles * 32;
  const int top = group_x() / tiles * 32;
  const int lane = place_in_group() % 32;
  const int warp = place_in_group() / 32;
  UNROLLED
  for (int k = 0; k < 32; k += 8)
    tile[(warp + k) * pitch + lane] = from[(top + warp + k) * side + left + lane];
  wait_for_group();
  UNROLLED
  for (int k = 0; k < 32; k += 8) to[(left + warp + k) * side + top + lane] = tile[lane * pitch + warp + k];
}
