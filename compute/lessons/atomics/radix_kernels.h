// A radix sort that takes four bits a pass, from the lowest. Each pass is stable, so it keeps what the
// earlier ones did. A pass is three launches, since only the end of a launch makes all blocks wait for each
// other. Blocks have 256 threads.
#pragma once

enum { DIGITS = 16, KEYS_PER_THREAD = 8, KEYS_PER_BLOCK = 256 * KEYS_PER_THREAD };

__device__ inline int digit_of(unsigned key, int shift) { return key >> shift & (DIGITS - 1); }

/// First launch: each block counts how many of its keys have each digit.
__global__ void __launch_bounds__(256, 1) count_digits(int shift, const unsigned* keys, unsigned* counts) {
  __shared__ unsigned block_counts[DIGITS];
  const int tid = threadIdx.x;
  const int block = blockIdx.x;
  const int blocks = gridDim.x;
  if (tid < DIGITS) block_counts[tid] = 0;
  __syncthreads();
  for (int k = tid; k < KEYS_PER_BLOCK; k += 256)
    atomicAdd(&block_counts[digit_of(keys[block * KEYS_PER_BLOCK + k], shift)], 1U);
  __syncthreads();
  if (tid < DIGITS) counts[tid * blocks + block] = block_counts[tid];
}

/// Second launch, with one block for each digit. An exclusive scan turns each count into the number of keys
/// with that digit in all earlier blocks.
__global__ void __launch_bounds__(256, 1) scan_counts(int blocks, unsigned* counts, unsigned* totals) {
  __shared__ unsigned sums[256];
  const int tid = threadIdx.x;
  const int digit = blockIdx.x;
  counts += digit * blocks;
  const int per_thread = (blocks + 255) / 256;
  const int first = tid * per_thread;
  unsigned my_sum = 0;
  for (int k = first; k < first + per_thread && k < blocks; ++k) my_sum += counts[k];

  // Hillis and Steele's scan leaves in sums[tid] the sum over threads 0 to tid.
  sums[tid] = my_sum;
  for (int stride = 1; stride < 256; stride *= 2) {
    __syncthreads();
    const unsigned earlier = tid >= stride ? sums[tid - stride] : 0;
    __syncthreads();
    sums[tid] += earlier;
  }
  __syncthreads();

  unsigned before = sums[tid] - my_sum;
  for (int k = first; k < first + per_thread && k < blocks; ++k) {
    const unsigned count = counts[k];
    counts[k] = before;
    before += count;
  }
  if (tid == 0) totals[digit] = sums[255];
}

/// Third launch: each block sorts its keys by the digit in shared memory. Keys with the same digit then lie
/// together, so the writes to global memory coalesce.
__global__ void __launch_bounds__(256, 1)
    scatter_keys(int shift, const unsigned* counts, const unsigned* totals, const unsigned* keys,
                 unsigned* sorted) {
  // `ranks` has a counter for each digit and thread, in the order in which their keys must lie.
  __shared__ unsigned short ranks[DIGITS * 256];
  __shared__ unsigned sums[256];
  __shared__ unsigned staged[KEYS_PER_BLOCK];
  __shared__ unsigned offsets[DIGITS];  // From a key's index in `staged` to its index in `sorted`.
  const int tid = threadIdx.x;
  const int block = blockIdx.x;
  const int blocks = gridDim.x;
  const int i = blockIdx.x * blockDim.x + tid;
  unsigned my_keys[KEYS_PER_THREAD];
  for (int digit = 0; digit < DIGITS; ++digit) ranks[digit * 256 + tid] = 0;
#pragma unroll
  for (int k = 0; k < KEYS_PER_THREAD; ++k) my_keys[k] = keys[i * KEYS_PER_THREAD + k];
#pragma unroll
  for (int k = 0; k < KEYS_PER_THREAD; ++k) ++ranks[digit_of(my_keys[k], shift) * 256 + tid];
  __syncthreads();

  // The same scan as above turns those counts into ranks.
  unsigned my_sum = 0;
  for (int k = 0; k < DIGITS; ++k) my_sum += ranks[tid * DIGITS + k];
  sums[tid] = my_sum;
  for (int stride = 1; stride < 256; stride *= 2) {
    __syncthreads();
    const unsigned earlier = tid >= stride ? sums[tid - stride] : 0;
    __syncthreads();
    sums[tid] += earlier;
  }
  __syncthreads();
  unsigned before = sums[tid] - my_sum;
  for (int k = 0; k < DIGITS; ++k) {
    const unsigned count = ranks[tid * DIGITS + k];
    ranks[tid * DIGITS + k] = (unsigned short)before;
    before += count;
  }
  __syncthreads();
  if (tid < DIGITS) {
    offsets[tid] = counts[tid * blocks + block] - ranks[tid * 256];
    for (int digit = 0; digit < tid; ++digit) offsets[tid] += totals[digit];
  }
  __syncthreads();

#pragma unroll
  for (int k = 0; k < KEYS_PER_THREAD; ++k)
    staged[ranks[digit_of(my_keys[k], shift) * 256 + tid]++] = my_keys[k];
  __syncthreads();
  for (int k = tid; k < KEYS_PER_BLOCK; k += 256) sorted[offsets[digit_of(staged[k], shift)] + k] = staged[k];
}
