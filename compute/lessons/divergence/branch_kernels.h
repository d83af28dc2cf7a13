// What a branch costs when the lanes of a warp agree, and when they do not. Each run of `threads_alike`
// neighbouring threads goes the same way, so 32 keeps every warp together and 1 splits it.
#pragma once

/// These two hashes are a little work that no compiler can shorten.
__device__ inline unsigned hash_a(unsigned x, unsigned path) { return (x ^ x >> 7) * 0x2545F491U + path; }
__device__ inline unsigned hash_b(unsigned x) { return (x ^ x >> 11) * 0x9E3779B1U + 7U; }

/// Each thread takes one of several equally long paths. A warp runs one instruction at a time, so it goes
/// down every path that any of its lanes takes, with the other lanes switched off.
__global__ void take_paths(int paths, int threads_alike, int iterations, unsigned* results) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int my_path = i / threads_alike % paths;
  unsigned x = i;
  for (int path = 0; path < paths; ++path) {
    if (path == my_path) {
      for (int k = 0; k < iterations; ++k) x = hash_a(x, path);
    }
  }
  results[i] = x;
}

/// Each side is long, so the compiler keeps the branch. A warp whose lanes agree jumps over the other side.
__global__ void choose_by_branch(int threads_alike, int iterations, unsigned* results) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = i;
  if (i / threads_alike % 2 == 0) {
    for (int k = 0; k < iterations; ++k) x = hash_a(x, 1);
  } else {
    for (int k = 0; k < iterations; ++k) x = hash_b(x);
  }
  results[i] = x;
}

/// Every lane works out both sides, and keeps one. A compiler does this by itself when the sides are short,
/// since it is cheaper than a jump.
__global__ void choose_by_predicate(int threads_alike, int iterations, unsigned* results) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned mask = i / threads_alike % 2 - 1;  // All ones keeps hash_a, and zero keeps hash_b.
  unsigned x = i;
  for (int k = 0; k < iterations; ++k) x = (hash_a(x, 1) & mask) | (hash_b(x) & ~mask);
  results[i] = x;
}
