// The tuned pair count for GPUs, compiled at run time for one statistic. A block takes one job, and keeps its
// histogram in shared memory.
//
// A thread takes the other points a chunk at a time. It first finds the least and greatest separation in the
// chunk, with no branch. That usually shows that all its pairs are out of reach, or in one bin. Only
// otherwise does it look at them one by one.
#pragma once

#define WORKING_MEM SHARED_MEM
#include "compute/simulations/astronomy/correlation/pairs/pair_kernels.h"

// The host defines these three. They are constants, so that the other statistics' code is left out.
#ifndef PAIR_MEASURE
#define PAIR_MEASURE MEASURE_SHEAR_SHEAR
#define PAIR_SUMS 3
#define SHARED_WORDS 4096
#endif

// In a loop with atomics, a warp's threads that have parted do not join again by themselves, and may end up
// running one at a time. A vote joins them. OpenCL 1.2 has none, and no result depends on it.
#ifdef __OPENCL_C_VERSION__
#define ANY_IN_WARP(condition) (condition)
#else
#define ANY_IN_WARP(condition) __any_sync(0xFFFFFFFFU, condition)
#endif

enum { PAIR_BLOCK = 128, POINTS_PER_THREAD = 4, PAIR_WARP = 32 };

/// A chunk of the other points, in shared memory.
typedef struct {
  SHARED_MEM const float4* points;  ///< Each has x, y, z, and the sum of their squares.
  SHARED_MEM const float* weights;
  SHARED_MEM const PointShear* shears;
  int first, count;
} Chunk;

__device__ inline PairPoint point_of(float4 position, float weight) {
  const PairPoint point = {position.x, position.y, position.z, weight};
  return point;
}

/// Bounds the squared separations of a thread's points from all those of a chunk. Each of `scaled` has a
/// point's position times −2, and its square. Since |a − b|² = |a|² + |b|² − 2 a·b, a pair then costs three
/// multiply-adds, a minimum and a maximum. That form cancels badly, so the bounds are widened.
__device__ inline void bound_separations(const float4* scaled, Chunk chunk, SafeRange* bounds) {
  const float rounding = 1.2e-6F;
  UNROLL
  for (int i = 0; i < POINTS_PER_THREAD; ++i) {
    bounds[i].from = infinity();
    bounds[i].to = -infinity();
  }
#pragma unroll 8
  for (int j = 0; j < CHUNK_POINTS; ++j) {
    const float4 other = chunk.points[j];
    UNROLL
    for (int i = 0; i < POINTS_PER_THREAD; ++i) {
      const float part =
          fmaf(scaled[i].x, other.x, fmaf(scaled[i].y, other.y, fmaf(scaled[i].z, other.z, other.w)));
      bounds[i].from = min_of(bounds[i].from, part);
      bounds[i].to = max_of(bounds[i].to, part);
    }
  }
  UNROLL
  for (int i = 0; i < POINTS_PER_THREAD; ++i) {
    bounds[i].from = max_of(bounds[i].from + scaled[i].w - rounding, 0.0F);
    bounds[i].to += scaled[i].w + rounding;
  }
}

/// For a whole chunk whose pairs with one point lie on the two sides of the edge above `slot`. It counts each
/// side with no branch. Returns 0, having added nothing, if a pair is ambiguous.
__device__ inline int count_across_edge(PairRules rules, PairPoint own, int slot, Chunk chunk,
                                        SHARED_MEM const SafeRange* ranges, SHARED_MEM unsigned* histogram) {
  const float end = ranges[slot].to;
  const float start = ranges[slot + 1].from;
  PairRun below = empty_run();
  PairRun above = empty_run();
#pragma unroll 8
  for (int j = 0; j < CHUNK_POINTS; ++j) {
    const float squared = squared_separation(own, point_of(chunk.points[j], 0.0F));
    below.pairs += squared < end ? 1U : 0U;
    above.pairs += squared >= start ? 1U : 0U;
    if (rules.sums == 0) continue;
    below.sums[0] += squared < end ? own.weight * chunk.weights[j] : 0.0F;
    above.sums[0] += squared >= start ? own.weight * chunk.weights[j] : 0.0F;
  }
  if (below.pairs + above.pairs != CHUNK_POINTS) return 0;
  below.slot = slot;
  above.slot = slot + 1;
  end_run(&below, rules, histogram);
  end_run(&above, rules, histogram);
  return 1;
}

/// Counts one point's pairs with a whole chunk, if their bounds allow a short cut. Returns 0 if they do not.
__device__ inline int count_whole_chunk(PairRun* run, PairRules rules, float4 scaled, float weight,
                                        SafeRange bounds, Chunk chunk, SHARED_MEM const SafeRange* ranges,
                                        SHARED_MEM unsigned* histogram) {
  const Separation least = {bounds.from, 0};
  move_run(run, rules, least, ranges, histogram);
  if (bounds.from < run->range.from) return 0;
  if (bounds.to >= run->range.to) {
    const PairPoint own = {-0.5F * scaled.x, -0.5F * scaled.y, -0.5F * scaled.z, weight};
    return bounds.to < ranges[run->slot + 1].to &&
           count_across_edge(rules, own, run->slot, chunk, ranges, histogram);
  }
  run->pairs += CHUNK_POINTS;
  if (rules.sums == 0) return 1;
  // A sum of weights is added at once, so that its rounding does not depend on where jobs end.
  for (int j = 0; j < CHUNK_POINTS; ++j) run->sums[0] += weight * chunk.weights[j];
  end_run(run, rules, histogram);
  return 1;
}

/// Counts one point's pairs with the chunk's points from `start` on. All of a warp's threads must call it.
__device__ inline void count_one_by_one(PairRules rules, int own, int start, Chunk chunk,
                                        int histogram_number, GLOBAL_MEM const float4* points,
                                        GLOBAL_MEM const PointShear* shears,
                                        SHARED_MEM const SafeRange* ranges, SHARED_MEM unsigned* histogram,
                                        GLOBAL_MEM unsigned* ambiguous) {
  const PairPoint point = point_of(points[own], points[own].w);
  const PointShear shear = measures_shear(rules) ? shears[own] : no_shear();
  PairRun run = empty_run();
  for (int j = 0; j < chunk.count; ++j) {
    if (!ANY_IN_WARP(j >= start)) continue;
    if (j >= start && !add_pair(&run, rules, point, shear, point_of(chunk.points[j], chunk.weights[j]),
                                measures_shear(rules) ? chunk.shears[j] : shear, ranges, histogram))
      list_ambiguous(ambiguous, rules.capacity, own, chunk.first + j, histogram_number);
  }
  if (ANY_IN_WARP(run.pairs > 0)) end_run(&run, rules, histogram);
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

__global__ void __launch_bounds__(PAIR_BLOCK, 6)
    count_pairs_tiled(PairRules rules, const PairJob* jobs, const float4* points, const PointShear* shears,
                      const SafeRange* all_ranges, unsigned* histograms, unsigned* ambiguous) {
  __shared__ float4 tile[PAIR_BLOCK];
  __shared__ float tile_weights[PAIR_BLOCK];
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

  // The i-th points of a warp's lanes are one leaf of the tree, so they fare alike. Each warp's leaves come
  // from all over the tile, so the warps have equal work, and none keeps the others at the barrier.
  const int first_own = job.first + threadIdx.x;
  float4 scaled[POINTS_PER_THREAD];
  float weights[POINTS_PER_THREAD];
  PairRun runs[POINTS_PER_THREAD];
  UNROLL
  for (int i = 0; i < POINTS_PER_THREAD; ++i) {
    const float4 own = points[min(first_own + i * PAIR_BLOCK, job.end - 1)];
    scaled[i] = make_float4(-2.0F * own.x, -2.0F * own.y, -2.0F * own.z,
                            own.x * own.x + own.y * own.y + own.z * own.z);
    weights[i] = own.w;
    runs[i] = empty_run();
  }

  for (int staged = job.first_other; staged < job.end_other; staged += PAIR_BLOCK) {
    const int loaded = min(staged + (int)threadIdx.x, job.end_other - 1);
    const float4 other = points[loaded];
    __syncthreads();
    tile[threadIdx.x] =
        make_float4(other.x, other.y, other.z, other.x * other.x + other.y * other.y + other.z * other.z);
    tile_weights[threadIdx.x] = other.w;
    if (measures_shear(rules)) tile_shears[threadIdx.x] = shears[loaded];
    __syncthreads();
    for (int offset = 0; offset < min((int)PAIR_BLOCK, job.end_other - staged); offset += CHUNK_POINTS) {
      const Chunk chunk = {tile + offset, tile_weights + offset,
                           tile_shears + (measures_shear(rules) ? offset : 0), staged + offset,
                           min((int)CHUNK_POINTS, job.end_other - staged - offset)};
      // Within its own tile, a point counts only the later ones.
      const int is_own_tile = job.first == job.first_other && chunk.first < job.end;
      const int is_whole = rules.measure == MEASURE_SEPARATION && chunk.count == CHUNK_POINTS && !is_own_tile;
      SafeRange bounds[POINTS_PER_THREAD];
      bound_separations(scaled, chunk, bounds);
      int left = 0;  // It has a bit for each point whose pairs must be looked at one by one.
      UNROLL
      for (int i = 0; i < POINTS_PER_THREAD; ++i) {
        const int is_near = bounds[i].from < rules.squared_reach && first_own + i * PAIR_BLOCK < job.end;
        if (ANY_IN_WARP(is_near) && is_near &&
            !(is_whole &&
              count_whole_chunk(&runs[i], rules, scaled[i], weights[i], bounds[i], chunk, ranges, histogram)))
          left |= 1 << i;
      }
      for (int i = 0; ANY_IN_WARP(left >> i != 0); ++i) {
        const int own = first_own + i * PAIR_BLOCK;
        const int start = (left >> i & 1) == 0 ? CHUNK_POINTS : (is_own_tile ? own + 1 - chunk.first : 0);
        if (ANY_IN_WARP(start < chunk.count))
          count_one_by_one(rules, min(own, job.end - 1), start, chunk, job.histogram, points, shears, ranges,
                           histogram, ambiguous);
      }
    }
  }

  UNROLL
  for (int i = 0; i < POINTS_PER_THREAD; ++i) {
    if (rules.sums == 0) end_run(&runs[i], rules, histogram);
  }
  __syncthreads();
  merge_histograms(all_copies, copies, pitch, words_in_histogram(rules),
                   histograms + (Index)job.histogram * words_in_histogram(rules));
}
