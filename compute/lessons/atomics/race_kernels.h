// Two of these kernels are wrong on purpose.
#pragma once

#include "compute/lessons/lesson_kernels.h"

/// Read, add, write. Items that read before another has written all write the same number.
GRID_KERNEL count_racing(int is_atomic, GLOBAL unsigned* counter) {
  if (is_atomic != 0) {
    count_one(counter);
  } else {
    *counter = *counter + 1;
  }
}

/// Each item hands a word to the one opposite. With no barrier, it may look before that one has written.
GRID_KERNEL swap_ends(int waits, GLOBAL const unsigned* from, GLOBAL unsigned* to) {
  SHARED volatile unsigned words[1024];
  words[place_in_group()] = from[place_in_grid()];
  if (waits != 0) wait_for_group();
  to[place_in_grid()] = words[group_size() - 1 - place_in_group()];
}
