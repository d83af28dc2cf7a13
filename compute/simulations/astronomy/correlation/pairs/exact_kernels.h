// What makes the counts exact, and the sums independent of the order in which threads add to them.
//
// Separations are measured in float. Each bin has a safe range, in which rounding cannot have put a pair in
// the wrong bin. A pair in the sliver between two safe ranges is ambiguous, and is listed for the host to
// settle in double.
#pragma once

#include "compute/device/portable.h"

// The tuned kernel keeps its points, ranges and histogram in shared memory. The others leave them in global.
#ifndef WORKING_MEM
#define WORKING_MEM GLOBAL_MEM
#endif

/// A float sums at most this many terms, so that its rounding stays below a part in a million.
enum { CHUNK_POINTS = 32 };
/// A histogram's entries are integers of 128 bits, with the lowest word first. A sum of weights has 64 of
/// those bits after the binary point.
enum { WORDS_PER_ENTRY = 4 };

/// The squared separations that belong to one slot. There is a slot for each bin, an underflow slot before
/// them, and an overflow slot after.
typedef struct {
  float from, to;
} SafeRange;

/// No coordinate is larger than 1.
typedef struct {
  float x, y, z, weight;
} PairPoint;

__device__ inline float squared_separation(PairPoint a, PairPoint b) {
  return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z);
}

/// Walks from `slot` to the first whose range ends above the separation. If that range also starts above it,
/// the pair is ambiguous.
__device__ inline int slot_near(int slot, float squared, WORKING_MEM const SafeRange* ranges) {
  while (slot > 0 && squared < ranges[slot - 1].to) --slot;
  while (squared >= ranges[slot].to) ++slot;
  return slot;
}

/// Adds to an entry from one of its words up, and passes the carries on. `amount` may be negative.
__device__ inline void add_to_entry(WORKING_MEM unsigned* entry, int word, Index amount) {
  for (; amount != 0 && word < WORDS_PER_ENTRY; ++word) {
    const unsigned low = (unsigned)amount;
    amount >>= 32;
    if (low != 0 && atomicAdd(entry + word, low) > ~low) ++amount;
  }
}

/// Adds a float by shifting its mantissa into place. Integers add up to the same in any order, as floats do
/// not.
__device__ inline void add_float_to_entry(WORKING_MEM unsigned* entry, float value) {
  const unsigned bits = __float_as_uint(value);
  const int shift = (int)(bits >> 23 & 0xFFU) - 150 + 64;
  if (shift <= -24) return;
  const Index mantissa = (Index)((bits & 0x7FFFFFU) | 0x800000U);
  const Index shifted = shift < 0 ? mantissa >> -shift : mantissa << (shift & 31);
  add_to_entry(entry, shift < 0 ? 0 : shift >> 5, value < 0.0F ? -shifted : shifted);
}

/// The list is a count, and then three numbers for each item. A count above the capacity tells the host that
/// the list has overflowed.
__device__ inline void list_ambiguous(GLOBAL_MEM unsigned* list, unsigned capacity, int first, int second,
                                      int third) {
  // Once the list has overflowed, its count must stop, or it could wrap round.
  if (list[0] > capacity) return;
  const unsigned item = atomicAdd(list, 1);
  if (item >= capacity) return;
  list[1 + 3 * item] = first;
  list[2 + 3 * item] = second;
  list[3 + 3 * item] = third;
}
