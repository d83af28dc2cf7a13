// A radix sort, four bits a pass from the lowest. A pass is three launches, since only the end of a launch
// makes all groups wait for each other. It keeps the order of equal digits, and so what earlier passes did.
#pragma once

#include "compute/lessons/lesson_kernels.h"

enum { DIGITS = 16, KEYS_OF_ITEM = 8, KEYS_OF_GROUP = 256 * KEYS_OF_ITEM };

__device__ inline int digit_of(unsigned key, int shift) { return (int)(key >> shift & (DIGITS - 1)); }

/// The sum of `own` over the items before this one. `sums` ends up with the group's total in its last word.
__device__ inline unsigned sum_before(SHARED_MEM unsigned* sums, unsigned own) {
  const int thread = threadIdx.x;
  sums[thread] = own;
  for (int gap = 1; gap < 256; gap *= 2) {
    __syncthreads();
    const unsigned earlier = thread >= gap ? sums[thread - gap] : 0;
    __syncthreads();
    sums[thread] += earlier;
  }
  __syncthreads();
  return sums[thread] - own;
}

/// First: how many of each digit each group has.
__global__ void __launch_bounds__(256, 1) count_digits(int shift, const unsigned* keys, unsigned* counts) {
  __shared__ unsigned own[DIGITS];
  const int thread = threadIdx.x;
  if (thread < DIGITS) own[thread] = 0;
  __syncthreads();
  for (int k = thread; k < KEYS_OF_GROUP; k += 256)
    atomicAdd(own + digit_of(keys[(int)blockIdx.x * KEYS_OF_GROUP + k], shift), 1);
  __syncthreads();
  if (thread < DIGITS) counts[thread * ((int)(gridDim.x * blockDim.x) / 256) + (int)blockIdx.x] = own[thread];
}

/// Second, a group for each digit: every count becomes the number of such keys in the groups before.
__global__ void __launch_bounds__(256, 1) scan_counts(int groups, unsigned* counts, unsigned* totals) {
  __shared__ unsigned sums[256];
  GLOBAL_MEM unsigned* row = counts + (int)blockIdx.x * groups;
  const int each = (groups + 255) / 256;
  const int first = (int)threadIdx.x * each;
  unsigned own = 0;
  for (int k = first; k < first + each && k < groups; ++k) own += row[k];
  unsigned before = sum_before(sums, own);
  for (int k = first; k < first + each && k < groups; ++k) {
    const unsigned count = row[k];
    row[k] = before;
    before += count;
  }
  if ((int)threadIdx.x == 0) totals[(int)blockIdx.x] = sums[255];
}

/// Third: a group sorts its keys by the digit in shared memory, so that it can write each digit's as one run.
__global__ void __launch_bounds__(256, 1)
    place_keys(int shift, const unsigned* counts, const unsigned* totals, const unsigned* keys,
               unsigned* sorted) {
  __shared__ unsigned short
      places[DIGITS * 256];  // By digit, then by item: the order in which keys must lie.
  __shared__ unsigned sums[256];
  __shared__ unsigned staged[KEYS_OF_GROUP];
  __shared__ unsigned moves[DIGITS];
  const int thread = threadIdx.x;
  unsigned own[KEYS_OF_ITEM];
  for (int digit = 0; digit < DIGITS; ++digit) places[digit * 256 + thread] = 0;
  UNROLL
  for (int k = 0; k < KEYS_OF_ITEM; ++k)
    own[k] = keys[(int)(blockIdx.x * blockDim.x + threadIdx.x) * KEYS_OF_ITEM + k];
  UNROLL
  for (int k = 0; k < KEYS_OF_ITEM; ++k) ++places[digit_of(own[k], shift) * 256 + thread];
  __syncthreads();

  unsigned count = 0;
  for (int k = 0; k < DIGITS; ++k) count += places[thread * DIGITS + k];
  unsigned before = sum_before(sums, count);
  for (int k = 0; k < DIGITS; ++k) {
    count = places[thread * DIGITS + k];
    places[thread * DIGITS + k] = (unsigned short)before;
    before += count;
  }
  __syncthreads();
  if (thread < DIGITS) {
    moves[thread] =
        counts[thread * ((int)(gridDim.x * blockDim.x) / 256) + (int)blockIdx.x] - places[thread * 256];
    for (int digit = 0; digit < thread; ++digit) moves[thread] += totals[digit];
  }
  __syncthreads();

  UNROLL
  for (int k = 0; k < KEYS_OF_ITEM; ++k) staged[places[digit_of(own[k], shift) * 256 + thread]++] = own[k];
  __syncthreads();
  for (int k = thread; k < KEYS_OF_GROUP; k += 256)
    sorted[moves[digit_of(staged[k], shift)] + (unsigned)k] = staged[k];
}
