// Counter-based random numbers: the nth number is a hash of n, so no result depends on which thread
// asked for it, or when.
#pragma once

#include "compute/device/portable.h"

/// Each input bit flips about half of the output bits. The multipliers are MurmurHash3's.
PORTABLE unsigned scramble(unsigned bits) {
  bits = (bits ^ (bits >> 16)) * 0x85EBCA6BU;
  bits = (bits ^ (bits >> 13)) * 0xC2B2AE35U;
  return bits ^ (bits >> 16);
}

PORTABLE unsigned random_bits(unsigned seed, unsigned counter, unsigned stream) {
  return scramble(scramble(scramble(seed + 0x9E3779B9U) ^ counter) + stream);
}

/// In [0, 1), from the 24 bits that a float holds.
PORTABLE float unit_random(unsigned bits) { return (float)(int)(bits >> 8) * (1.0F / 16777216.0F); }
