// Scan, compaction and radix sort for OpenCL and the CPU. Each thread walks through one chunk of the array,
// so nothing here needs shared memory, atomics or a block of any particular size.
#pragma once

#include "compute/device/portable.h"

/// An array of `total` elements, cut into `count` chunks of `length`. The last chunk may be shorter.
typedef struct {
  int total, length, count;
} Chunks;

__device__ inline int end_of_chunk(Chunks chunks, int chunk) {
  return chunk + 1 < chunks.count ? (chunk + 1) * chunks.length : chunks.total;
}

// A scan has three steps: sum each chunk, scan those sums to get each chunk's offset, and scan within each
// chunk from its offset. Compaction is the same, with a count of the flags for a sum.

__device__ inline void sum_chunks(ThreadIndex thread, Chunks chunks, int counts_flags, const unsigned* values,
                                  unsigned* sums) {
  const int end = end_of_chunk(chunks, thread.x);
  unsigned sum = 0;
  for (int i = thread.x * chunks.length; i < end; ++i) sum += counts_flags && values[i] != 0 ? 1U : values[i];
  sums[thread.x] = sum;
}

__device__ inline void scan_chunks(ThreadIndex thread, Chunks chunks, const unsigned* offsets,
                                   const unsigned* values, unsigned* sums) {
  const int end = end_of_chunk(chunks, thread.x);
  unsigned sum = offsets[thread.x];
  for (int i = thread.x * chunks.length; i < end; ++i) {
    const unsigned value = values[i];  // It is read first, since `sums` may be the same array.
    sums[i] = sum;
    sum += value;
  }
}

__device__ inline void compact_chunks(ThreadIndex thread, Chunks chunks, const unsigned* offsets,
                                      const unsigned* flags, unsigned* indices) {
  const int end = end_of_chunk(chunks, thread.x);
  unsigned next = offsets[thread.x];
  for (int i = thread.x * chunks.length; i < end; ++i) {
    if (flags[i] != 0) indices[next++] = i;
  }
}

// One pass of a radix sort has three steps too: count each digit in each chunk, scan the counts, and scatter.
// The counts are stored digit by digit. Their scan then tells each chunk where its first key with each digit
// goes: after all smaller digits, and after the same digit in earlier chunks, which makes the sort stable.

enum { MAX_RADIX_BITS = 8 };

/// The digit of a key is (key >> shift) & mask.
typedef struct {
  unsigned shift, mask;
} RadixDigit;

__device__ inline void count_chunk_digits(ThreadIndex thread, Chunks chunks, RadixDigit digit,
                                          const unsigned* keys, unsigned* counts) {
  unsigned histogram[1 << MAX_RADIX_BITS];
  for (unsigned d = 0; d <= digit.mask; ++d) histogram[d] = 0;
  const int end = end_of_chunk(chunks, thread.x);
  for (int i = thread.x * chunks.length; i < end; ++i) ++histogram[(keys[i] >> digit.shift) & digit.mask];
  for (unsigned d = 0; d <= digit.mask; ++d) counts[d * chunks.count + thread.x] = histogram[d];
}

__device__ inline void scatter_by_digit(ThreadIndex thread, Chunks chunks, RadixDigit digit, int has_values,
                                        const unsigned* offsets, const unsigned* keys, const unsigned* values,
                                        unsigned* sorted_keys, unsigned* sorted_values) {
  unsigned next[1 << MAX_RADIX_BITS];
  for (unsigned d = 0; d <= digit.mask; ++d) next[d] = offsets[d * chunks.count + thread.x];
  const int end = end_of_chunk(chunks, thread.x);
  for (int i = thread.x * chunks.length; i < end; ++i) {
    const unsigned key = keys[i];
    const unsigned position = next[(key >> digit.shift) & digit.mask]++;
    sorted_keys[position] = key;
    if (has_values) sorted_values[position] = values[i];
  }
}

// The rest have a thread for each element, and run on CUDA too.

__device__ inline void floats_to_keys(ThreadIndex thread, unsigned* words) {
  words[thread.x] = float_to_key(__uint_as_float(words[thread.x]));
}

__device__ inline void keys_to_floats(ThreadIndex thread, unsigned* words) {
  words[thread.x] = __float_as_uint(key_to_float(words[thread.x]));
}

/// Each element is `words` 32-bit words long.
__device__ inline void gather_words(ThreadIndex thread, int words, const unsigned* indices,
                                    const unsigned* values, unsigned* gathered) {
  const Index from = (Index)indices[thread.x] * words;
  for (int word = 0; word < words; ++word) gathered[(Index)thread.x * words + word] = values[from + word];
}
