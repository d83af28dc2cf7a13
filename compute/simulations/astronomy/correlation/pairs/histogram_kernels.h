// The tuned pair count for GPUs, compiled at run time for one statistic. A block takes one job, and keeps its
// histogram in shared memory.
#pragma once

#define WORKING_MEM SHARED_MEM
#include "compute/simulations/astronomy/correlation/pairs/pair_kernels.h"

// The host defines these three. They are constants, so that the other statistics' code is left out.
#ifndef PAIR_MEASURE
#define PAIR_MEASURE MEASURE_SHEAR_SHEAR
#define PAIR_SUMS 3
#define SHARED_WORDS 4096
#endif

enum { PAIR_BLOCK = 128, POINTS_PER_THREAD = 4, PAIR_WARP = 32 };

__device__ inline PairPoint as_point(float4 loaded) {
  const PairPoint point = {loaded.x, loaded.y, loaded.z, loaded.w};
  return point;
}

/// For a whole chunk whose pairs with one point fall on the two sides of a bin's edge. It counts each side
/// with no branch. Returns 0, having added nothing, if a pair is ambiguous.
__device__ inline int count_across_edge(PairRun* run, PairRules rules, PairPoint own,
                                        SHARED_MEM const float4* chunk, SafeRange next,
                                        SHARED_MEM unsigned* histogram) {
  unsigned below = 0;
  unsigned above = 0;
  UNROLL
  for (int j = 0; j < CHUNK_POINTS; ++j) {
    const float squared = squared_separation(own, as_point(chunk[j]));
    below += squared < run->range.to ? 1U : 0U;
    above += squared >= next.from ? 1U : 0U;
  }
  if (below + above != CHUNK_POINTS) return 0;
  run->pairs += below;
  if (is_in_bins(rules, run->slot + 1)) add_to_entry(histogram + run->slot * WORDS_PER_ENTRY, 0, above);
  return 1;
}

/// Counts one point's pairs with a whole chunk, if their least and greatest separations allow a short cut.
/// Returns 0 if each pair must be looked at.
__device__ inline int count_whole_chunk(PairRun* run, PairRules rules, PairPoint own, SafeRange found,
                                        float chunk_weight, SHARED_MEM const float4* chunk,
                                        SHARED_MEM const SafeRange* ranges, SHARED_MEM unsigned* histogram) {
  const Separation least = {found.from, 0};
  move_run(run, rules, least, ranges, histogram);
  if (found.from < run->range.from) return 0;
  if (found.to < run->range.to) {
    run->pairs += CHUNK_POINTS;
    run->sums[0] += own.weight * chunk_weight;
    return 1;
  }
  const SafeRange next = ranges[run->slot + 1];
  return rules.sums == 0 && found.to < next.to && count_across_edge(run, rules, own, chunk, next, histogram);
}

/// Adds the block's copies of the histogram to the one in global memory.
__device__ inline void merge_histograms(SHARED_MEM const unsigned* copies, int count, int pitch, int words,
                                        GLOBAL_MEM unsigned* histogram) {
  for (int first = threadIdx.x; first < words; first += PAIR_BLOCK) {
    Index amount = 0;
    for (int copy = 0; copy < count; ++copy) amount += copies[copy * pitch + first];
    for (int word = first; amount != 0 && word / WORDS_PER_ENTRY == first / WORDS_PER_ENTRY; ++word) {
      const unsigned low = (unsigned)amount;
      amount = (amount >> 32) + (atomicAdd(histogram + word, low) > ~low ? 1 : 0);
    }
  }
}

__global__ void __launch_bounds__(PAIR_BLOCK, 1)
    count_pairs_tiled(PairRules rules, const PairJob* jobs, const float4* points, const PointShear* shears,
                      const SafeRange* all_ranges, unsigned* histograms, unsigned* ambiguous) {
  __shared__ float4 tile[PAIR_BLOCK];
  __shared__ PointShear tile_shears[PAIR_MEASURE >= MEASURE_GALAXY_SHEAR ? PAIR_BLOCK : 1];
  __shared__ SafeRange ranges[MAX_PAIR_SLOTS];
  __shared__ unsigned all_copies[SHARED_WORDS];
  rules.measure = PAIR_MEASURE;
  rules.sums = PAIR_SUMS;
  if (rules.measure != MEASURE_PROJECTED) rules.pi_bins = 1;
  const PairJob job = jobs[blockIdx.x];

  // A warp's lanes add to different copies of the histogram. The odd pitch puts those in different banks.
  const int pitch = words_in_histogram(rules) | 1;
  const int copies = min((int)PAIR_WARP, SHARED_WORDS / pitch);
  SHARED_MEM unsigned* const histogram = all_copies + threadIdx.x % copies * pitch;
  for (int word = threadIdx.x; word < copies * pitch; word += PAIR_BLOCK) all_copies[word] = 0;
  for (int slot = threadIdx.x; slot < rules.bins + 2; slot += PAIR_BLOCK) ranges[slot] = all_ranges[slot];

  // The i-th points of a warp's lanes are one leaf of the tree. So they fare alike, and it seldom diverges.
  const int first_own =
      job.first + threadIdx.x / PAIR_WARP * PAIR_WARP * POINTS_PER_THREAD + threadIdx.x % PAIR_WARP;
  const PointShear no_shear = {0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F};
  PairPoint own[POINTS_PER_THREAD];
  PointShear own_shears[POINTS_PER_THREAD];
  PairRun runs[POINTS_PER_THREAD];
  UNROLL
  for (int i = 0; i < POINTS_PER_THREAD; ++i) {
    const int index = min(first_own + i * PAIR_WARP, job.end - 1);
    own[i] = as_point(points[index]);
    own_shears[i] = measures_shear(rules) ? shears[index] : no_shear;
    runs[i] = empty_run(rules);
  }

  for (int first = job.first_other; first < job.end_other; first += CHUNK_POINTS) {
    const int offset = (first - job.first_other) % PAIR_BLOCK;
    if (offset == 0) {
      const int loaded = min(first + (int)threadIdx.x, job.end_other - 1);
      __syncthreads();
      tile[threadIdx.x] = points[loaded];
      if (measures_shear(rules)) tile_shears[threadIdx.x] = shears[loaded];
      __syncthreads();
    }
    // Every pair is measured here, in eight operations and with no branch.
    SafeRange found[POINTS_PER_THREAD];
    float chunk_weight = 0.0F;
    UNROLL
    for (int j = 0; j < CHUNK_POINTS; ++j) {
      const PairPoint other = as_point(tile[offset + j]);
      chunk_weight += other.weight;
      UNROLL
      for (int i = 0; i < POINTS_PER_THREAD; ++i) {
        const float squared = squared_separation(own[i], other);
        found[i].from = j == 0 ? squared : min_of(found[i].from, squared);
        found[i].to = j == 0 ? squared : max_of(found[i].to, squared);
      }
    }
    const int end = min(first + CHUNK_POINTS, job.end_other);
    UNROLL
    for (int i = 0; i < POINTS_PER_THREAD; ++i) {
      const int index = first_own + i * PAIR_WARP;
      if (found[i].from >= rules.squared_reach || index >= job.end) continue;
      // Within its own tile, a point counts only the later ones.
      const int start = job.first == job.first_other ? max(index + 1, first) : first;
      const int is_counted = rules.measure == MEASURE_SEPARATION && end - start == CHUNK_POINTS &&
                             count_whole_chunk(&runs[i], rules, own[i], found[i], chunk_weight, tile + offset,
                                               ranges, histogram);
      for (int other = is_counted ? end : start; other < end; ++other) {
        const int j = offset + other - first;
        if (!add_pair(&runs[i], rules, own[i], own_shears[i], as_point(tile[j]),
                      tile_shears[measures_shear(rules) ? j : 0], ranges, histogram))
          list_ambiguous(ambiguous, rules.capacity, index, other, job.histogram);
      }
      if (rules.sums > 0) end_run(&runs[i], rules, histogram);
    }
  }

  UNROLL
  for (int i = 0; i < POINTS_PER_THREAD; ++i) end_run(&runs[i], rules, histogram);
  __syncthreads();
  merge_histograms(all_copies, copies, pitch, words_in_histogram(rules),
                   histograms + (Index)job.histogram * words_in_histogram(rules));
}
