// One item, whose every load needs the one before: so nothing hides the wait.
#pragma once

#include "compute/lessons/lesson_kernels.h"

/// A hop goes to another line of the cache.
enum { HOP_WORDS = 33 * 32, LOCAL_WORDS = 2048 };

GRID_KERNEL lay_trail(int words, GLOBAL int* trail) {
  trail[place_in_grid()] = (place_in_grid() + HOP_WORDS) % words;
}

GRID_KERNEL follow_in_global(int hops, GLOBAL const int* trail, GLOBAL int* place) {
  int at = *place;
  for (int hop = 0; hop < hops; ++hop) at = trail[at];
  *place = at;
}

GRID_KERNEL follow_in_shared(int hops, GLOBAL const int* trail, GLOBAL int* place) {
  SHARED int copy[LOCAL_WORDS];
  for (int word = place_in_group(); word < LOCAL_WORDS; word += group_size()) copy[word] = trail[word];
  wait_for_group();
  if (place_in_group() != 0) return;
  int at = *place;
  for (int hop = 0; hop < hops; ++hop) at = copy[at];
  *place = at;
}
