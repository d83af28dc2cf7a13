// Counter-based random numbers: the nth number is a function of n and a key, so no result depends on which
// thread asked for it, or when.
#pragma once

#include "compute/device/portable.h"

/// A cheap hash for test patterns and dither, not for random samples. The multipliers are MurmurHash3's.
__device__ inline unsigned scramble(unsigned bits) {
  bits = (bits ^ (bits >> 16)) * 0x85EBCA6BU;
  bits = (bits ^ (bits >> 13)) * 0xC2B2AE35U;
  return bits ^ (bits >> 16);
}

/// The upper half of a 64-bit product.
__device__ inline unsigned high_product(unsigned a, unsigned b) {
#ifdef __OPENCL_C_VERSION__
  return mul_hi(a, b);
#else
  return (unsigned)((unsigned long long)a * b >> 32);
#endif
}

typedef struct {
  unsigned x, y, z, w;
} PhiloxBlock;

/// Philox4x32-10, of Salmon, Moraes, Dror and Shaw (2011). Each key gives its own sequence, where a hash of
/// seed and counter together would only give one sequence in another order.
__device__ inline PhiloxBlock philox(PhiloxBlock counter, unsigned key_low, unsigned key_high) {
  for (int round = 0; round < 10; ++round) {
    const PhiloxBlock next = {
        high_product(0xCD9E8D57U, counter.z) ^ counter.y ^ key_low, 0xCD9E8D57U * counter.z,
        high_product(0xD2511F53U, counter.x) ^ counter.w ^ key_high, 0xD2511F53U * counter.x};
    counter = next;
    key_low += 0x9E3779B9U;
    key_high += 0xBB67AE85U;
  }
  return counter;
}

__device__ inline unsigned random_bits(unsigned seed, unsigned counter, unsigned stream) {
  const PhiloxBlock block = {counter, stream, 0, 0};
  return philox(block, seed, 0).x;
}

/// A number in [0, 1), made from the 24 bits that a float holds.
__device__ inline float unit_random(unsigned bits) { return (float)(int)(bits >> 8) * (1.0F / 16777216.0F); }
