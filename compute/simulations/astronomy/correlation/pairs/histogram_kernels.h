// The tuned pair count for GPUs, compiled at run time for one statistic. A block takes one job, and keeps its
// histogram in shared memory.
//
// A thread takes the other points a chunk at a time. It first finds the least and greatest separation in the
// chunk, which usually shows that all its pairs are out of reach, or in one bin. Otherwise it goes through
// the chunk once for each bin. Neither loop has a branch.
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

/// A pair may be measured several times, and must come out the same. So the multiply-adds are spelt out, and
/// not left to the compiler.
__device__ inline float fused_squared_separation(PairPoint a, float4 b) {
  return fmaf(a.x - b.x, a.x - b.x, fmaf(a.y - b.y, a.y - b.y, (a.z - b.z) * (a.z - b.z)));
}

/// One point, and the chunk of others that it is being paired with.
typedef struct {
  PairPoint own;
  PointShear own_shear;
  int own_index;
  int first;       ///< The index of the chunk's first point.
  int start, end;  ///< The part of the chunk that counts.
  int histogram;
} ChunkPairs;

/// Goes through the chunk once for each slot that holds a pair, from that of `least` up. Each pass also finds
/// the least separation beyond its slot, which is where the next begins.
__device__ inline void count_slot_by_slot(ChunkPairs pairs, PairRules rules, float least, int slot,
                                          SHARED_MEM const float4* chunk, SHARED_MEM const PointShear* shears,
                                          SHARED_MEM const SafeRange* ranges, SHARED_MEM unsigned* histogram,
                                          GLOBAL_MEM unsigned* ambiguous) {
  while (least < rules.squared_reach) {
    slot = slot_near(slot, least, ranges);
    const SafeRange range = ranges[slot];
    for (int j = least < range.from ? pairs.start : pairs.end; j < pairs.end; ++j) {
      const float squared = fused_squared_separation(pairs.own, chunk[j]);
      if (squared >= least && squared < min_of(range.from, range.to))
        list_ambiguous(ambiguous, rules.capacity, pairs.own_index, pairs.first + j, pairs.histogram);
    }
    PairTally tally = empty_tally();
    least = infinity();
#pragma unroll 4
    for (int j = pairs.start; j < pairs.end; ++j) {
      const float squared = fused_squared_separation(pairs.own, chunk[j]);
      tally_pair(&tally, rules, (squared >= range.from) & (squared < range.to), pairs.own, pairs.own_shear,
                 as_point(chunk[j]), shears[measures_shear(rules) ? j : 0]);
      least = squared >= range.to ? min_of(least, squared) : least;
    }
    add_tally(tally, rules, slot, 0, histogram);
  }
}

/// Bins of rp and π are too many for a pass each, so each pair in range finds its slot by bisection.
__device__ inline void count_one_by_one(ChunkPairs pairs, PairRules rules, SHARED_MEM const float4* chunk,
                                        SHARED_MEM const SafeRange* ranges, SHARED_MEM unsigned* histogram,
                                        GLOBAL_MEM unsigned* ambiguous) {
  const float too_wide = ranges[rules.bins + 1].from;
  for (int j = pairs.start; j < pairs.end; ++j) {
    const PairPoint other = as_point(chunk[j]);
    const Separation separation = projected_separation(rules, pairs.own, other);
    if (separation.pi_bin == PAIR_IS_FAR || (separation.pi_bin >= 0 && separation.squared >= too_wide))
      continue;
    int slot = 0;
    for (int count = rules.bins + 2; count > 1; count -= count / 2)
      slot += separation.squared >= ranges[slot + count / 2 - 1].to ? count / 2 : 0;
    const PairTally tally = {1, {pairs.own.weight * other.weight, 0.0F, 0.0F}};
    if (separation.pi_bin == PAIR_IS_AMBIGUOUS || separation.squared < ranges[slot].from) {
      list_ambiguous(ambiguous, rules.capacity, pairs.own_index, pairs.first + j, pairs.histogram);
    } else {
      add_tally(tally, rules, slot, separation.pi_bin, histogram);
    }
  }
}

/// One point's latest slot, and its pairs there that have not been added to the histogram yet.
typedef struct {
  SafeRange range;
  int slot;
  unsigned pairs;
} PairRun;

__device__ inline void end_run(PairRun* run, PairRules rules, SHARED_MEM unsigned* histogram) {
  const PairTally tally = {run->pairs, {0.0F, 0.0F, 0.0F}};
  if (rules.sums == 0) add_tally(tally, rules, run->slot, 0, histogram);
  run->pairs = 0;
}

/// `found` holds the least and greatest separation in the chunk.
__device__ inline void count_chunk(PairRun* run, ChunkPairs pairs, PairRules rules, SafeRange found,
                                   float chunk_weight, SHARED_MEM const float4* chunk,
                                   SHARED_MEM const PointShear* shears, SHARED_MEM const SafeRange* ranges,
                                   SHARED_MEM unsigned* histogram, GLOBAL_MEM unsigned* ambiguous) {
  if (rules.measure == MEASURE_PROJECTED) {
    count_one_by_one(pairs, rules, chunk, ranges, histogram, ambiguous);
    return;
  }
  if (found.from < run->range.from || found.from >= run->range.to) {
    end_run(run, rules, histogram);
    run->slot = slot_near(run->slot, found.from, ranges);
    run->range = ranges[run->slot];
  }
  if (measures_shear(rules) || pairs.end - pairs.start < CHUNK_POINTS || found.from < run->range.from ||
      found.to >= run->range.to) {
    count_slot_by_slot(pairs, rules, found.from, run->slot, chunk, shears, ranges, histogram, ambiguous);
  } else if (rules.sums == 0) {
    run->pairs += CHUNK_POINTS;
  } else {
    // A sum of weights is added at once, so that its rounding does not depend on where jobs end.
    const PairTally whole = {CHUNK_POINTS, {pairs.own.weight * chunk_weight, 0.0F, 0.0F}};
    add_tally(whole, rules, run->slot, 0, histogram);
  }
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

__global__ void __launch_bounds__(PAIR_BLOCK, 4)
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
  PairPoint own[POINTS_PER_THREAD];
  PairRun runs[POINTS_PER_THREAD];
  UNROLL
  for (int i = 0; i < POINTS_PER_THREAD; ++i) {
    const PairRun run = {{0.0F, 0.0F}, rules.bins, 0};
    own[i] = as_point(points[min(first_own + i * PAIR_WARP, job.end - 1)]);
    runs[i] = run;
  }

  for (int staged = job.first_other; staged < job.end_other; staged += PAIR_BLOCK) {
    const int loaded = min(staged + (int)threadIdx.x, job.end_other - 1);
    __syncthreads();
    tile[threadIdx.x] = points[loaded];
    if (measures_shear(rules)) tile_shears[threadIdx.x] = shears[loaded];
    __syncthreads();
    for (int offset = 0; offset < min((int)PAIR_BLOCK, job.end_other - staged); offset += CHUNK_POINTS) {
      const int first = staged + offset;
      // Every pair is measured here, in eight operations.
      const SafeRange nothing_yet = {infinity(), 0.0F};
      SafeRange found[POINTS_PER_THREAD] = {nothing_yet, nothing_yet, nothing_yet, nothing_yet};
      float chunk_weight = 0.0F;
#pragma unroll 16
      for (int j = 0; j < CHUNK_POINTS; ++j) {
        const float4 other = tile[offset + j];
        chunk_weight += other.w;
        UNROLL
        for (int i = 0; i < POINTS_PER_THREAD; ++i) {
          const float squared = fused_squared_separation(own[i], other);
          found[i].from = min_of(found[i].from, squared);
          found[i].to = max_of(found[i].to, squared);
        }
      }
      UNROLL
      for (int i = 0; i < POINTS_PER_THREAD; ++i) {
        const int index = first_own + i * PAIR_WARP;
        if (found[i].from >= rules.squared_reach || index >= job.end) continue;
        // Within its own tile, a point counts only the later ones.
        const ChunkPairs pairs = {own[i],
                                  measures_shear(rules) ? shears[index] : no_shear(),
                                  index,
                                  first,
                                  job.first == job.first_other ? max(index + 1 - first, 0) : 0,
                                  min((int)CHUNK_POINTS, job.end_other - first),
                                  job.histogram};
        count_chunk(&runs[i], pairs, rules, found[i], chunk_weight, tile + offset,
                    tile_shears + (measures_shear(rules) ? offset : 0), ranges, histogram, ambiguous);
      }
    }
  }

  UNROLL
  for (int i = 0; i < POINTS_PER_THREAD; ++i) end_run(&runs[i], rules, histogram);
  __syncthreads();
  merge_histograms(all_copies, copies, pitch, words_in_histogram(rules),
                   histograms + (Index)job.histogram * words_in_histogram(rules));
}
