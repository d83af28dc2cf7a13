// A radix sort, four bits a pass from the lowest. A pass is three launches, since only the end of a launch
// makes all groups wait for each other. It keeps the order of equal digits, and so what earlier passes did.
#pragma once

#include "compute/lessons/lesson_kernels.h"

enum { DIGITS = 16, KEYS_OF_ITEM = 8, KEYS_OF_GROUP = 256 * KEYS_OF_ITEM };

PORTABLE int digit_of(unsigned key, int shift) { return (int)(key >> shift & (DIGITS - 1)); }

/// The sum of `own` over the items before this one. `sums` ends up with the group's total in its last word.
PORTABLE unsigned sum_before(IN_SHARED unsigned* sums, unsigned own) {
  const int item = place_in_group();
  sums[item] = own;
  for (int gap = 1; gap < 256; gap *= 2) {
    wait_for_group();
    const unsigned earlier = item >= gap ? sums[item - gap] : 0;
    wait_for_group();
    sums[item] += earlier;
  }
  wait_for_group();
  return sums[item] - own;
}

/// First: how many of each digit each group has.
GROUP_KERNEL(256, 1) count_digits(int shift, GLOBAL const unsigned* keys, GLOBAL unsigned* counts) {
  SHARED unsigned own[DIGITS];
  const int item = place_in_group();
  if (item < DIGITS) own[item] = 0;
  wait_for_group();
  for (int k = item; k < KEYS_OF_GROUP; k += 256)
    count_in_shared(own + digit_of(keys[group_x() * KEYS_OF_GROUP + k], shift), 1);
  wait_for_group();
  if (item < DIGITS) counts[item * (grid_size() / 256) + group_x()] = own[item];
}

/// Second, a group for each digit: every count becomes the number of such keys in the groups before.
GROUP_KERNEL(256, 1) scan_counts(int groups, GLOBAL unsigned* counts, GLOBAL unsigned* totals) {
  SHARED unsigned sums[256];
  GLOBAL unsigned* row = counts + group_x() * groups;
  const int each = (groups + 255) / 256;
  const int first = place_in_group() * each;
  unsigned own = 0;
  for (int k = first; k < first + each && k < groups; ++k) own += row[k];
  unsigned before = sum_before(sums, own);
  for (int k = first; k < first + each && k < groups; ++k) {
    const unsigned count = row[k];
    row[k] = before;
    before += count;
  }
  if (place_in_group() == 0) totals[group_x()] = sums[255];
}

/// Third: a group sorts its keys by the digit in shared memory, so that it can write each digit's as one run.
GROUP_KERNEL(256, 1)
place_keys(int shift, GLOBAL const unsigned* counts, GLOBAL const unsigned* totals,
           GLOBAL const unsigned* keys, GLOBAL unsigned* sorted) {
  SHARED unsigned short places[DIGITS * 256];  // By digit, then by item: the order in which keys must lie.
  SHARED unsigned sums[256];
  SHARED unsigned staged[KEYS_OF_GROUP];
  SHARED unsigned moves[DIGITS];
  const int item = place_in_group();
  unsigned own[KEYS_OF_ITEM];
  for (int digit = 0; digit < DIGITS; ++digit) places[digit * 256 + item] = 0;
  UNROLLED
  for (int k = 0; k < KEYS_OF_ITEM; ++k) own[k] = keys[place_in_grid() * KEYS_OF_ITEM + k];
  UNROLLED
  for (int k = 0; k < KEYS_OF_ITEM; ++k) ++places[digit_of(own[k], shift) * 256 + item];
  wait_for_group();

  unsigned count = 0;
  for (int k = 0; k < DIGITS; ++k) count += places[item * DIGITS + k];
  unsigned before = sum_before(sums, count);
  for (int k = 0; k < DIGITS; ++k) {
    count = places[item * DIGITS + k];
    places[item * DIGITS + k] = (unsigned short)before;
    before += count;
  }
  wait_for_group();
  if (item < DIGITS) {
    moves[item] = counts[item * (grid_size() / 256) + group_x()] - places[item * 256];
    for (int digit = 0; digit < item; ++digit) moves[item] += totals[digit];
  }
  wait_for_group();

  UNROLLED
  for (int k = 0; k < KEYS_OF_ITEM; ++k) staged[places[digit_of(own[k], shift) * 256 + item]++] = own[k];
  wait_for_group();
  for (int k = item; k < KEYS_OF_GROUP; k += 256)
    sorted[moves[digit_of(staged[k], shift)] + (unsigned)k] = staged[k];
}
