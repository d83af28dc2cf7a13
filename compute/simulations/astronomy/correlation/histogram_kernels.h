// The tuned pair count for GPUs, compiled at run time. A block takes one job, and keeps its histogram in
// shared memory.
#pragma once

#include "compute/device/portable.h"
#include "compute/simulations/astronomy/correlation/pair_kernels.h"

enum { PAIR_BLOCK = 128, POINTS_PER_THREAD = 4 };

/// A run of consecutive pairs of one point that fall in the same slot, from the other point `start` on. Its
/// length is known when it ends, so a pair within it costs only six operations and two comparisons.
typedef struct {
  SafeRange range;
  int slot, start;
} PairRun;

/// Called when the pair with `other` falls outside the run's range. Counts the run, and starts the next.
__device__ inline void end_run(PairRun* run, float separation, int own, int other, PairJob job,
                               PairOutputSizes sizes, SHARED_MEM const SafeRange* ranges,
                               SHARED_MEM unsigned* histogram, GLOBAL_MEM unsigned* ambiguous) {
  if (other > run->start) atomicAdd(histogram + run->slot, other - run->start);
  while (run->slot > 0 && separation < ranges[run->slot - 1].to) --run->slot;
  while (separation >= ranges[run->slot].to) ++run->slot;
  run->range = ranges[run->slot];
  if (other < run->start) return;  // This pair is another point's to count.
  run->start = other;
  if (separation >= run->range.from) return;
  list_ambiguous_pair(sizes, own, other, job.histogram, ambiguous);
  ++run->start;
}

__global__ void __launch_bounds__(PAIR_BLOCK, 1)
    count_pairs_tiled(PairOutputSizes sizes, const PairJob* jobs, const float4* points,
                      const SafeRange* all_ranges, unsigned* counts, unsigned* ambiguous) {
  __shared__ float4 tile[PAIR_BLOCK];
  __shared__ SafeRange ranges[MAX_ANGLE_SLOTS];
  __shared__ unsigned histogram[MAX_ANGLE_SLOTS];
  const PairJob job = jobs[blockIdx.x];
  for (int slot = threadIdx.x; slot < sizes.slots; slot += PAIR_BLOCK) {
    ranges[slot] = all_ranges[slot];
    histogram[slot] = 0;
  }
  // A thread's points are neighbours on the sky, and so are a warp's. So their runs end together, and the
  // warp seldom diverges.
  const int first_own = job.first + threadIdx.x * POINTS_PER_THREAD;
  SkyPoint own[POINTS_PER_THREAD];
  PairRun runs[POINTS_PER_THREAD];
  UNROLL
  for (int i = 0; i < POINTS_PER_THREAD; ++i) {
    const float4 point = points[min(first_own + i, job.end - 1)];
    const SkyPoint loaded = {point.x, point.y, point.z, 0.0F};
    // A point past the tile's end counts no pairs. Within its own tile, a point counts only the later ones.
    const int first_counted = job.first == job.first_other ? first_own + i + 1 : job.first_other;
    const PairRun run = {
        {0.0F, 0.0F}, sizes.slots - 1, first_own + i >= job.end ? job.end_other : first_counted};
    own[i] = loaded;
    runs[i] = run;
  }

  for (int first = job.first_other; first < job.end_other; first += PAIR_BLOCK) {
    __syncthreads();
    tile[threadIdx.x] = points[min(first + (int)threadIdx.x, job.end_other - 1)];
    __syncthreads();
    const int count = min((int)PAIR_BLOCK, job.end_other - first);
    for (int j = 0; j < count; ++j) {
      const float4 point = tile[j];
      const SkyPoint other = {point.x, point.y, point.z, 0.0F};
      float separation[POINTS_PER_THREAD];
      int all_in_range = 1;
      UNROLL
      for (int i = 0; i < POINTS_PER_THREAD; ++i) {
        separation[i] = squared_chord_between(own[i], other);
        all_in_range &= (separation[i] >= runs[i].range.from) & (separation[i] < runs[i].range.to);
      }
      if (all_in_range) continue;
      UNROLL
      for (int i = 0; i < POINTS_PER_THREAD; ++i) {
        if (separation[i] < runs[i].range.from || separation[i] >= runs[i].range.to)
          end_run(&runs[i], separation[i], first_own + i, first + j, job, sizes, ranges, histogram,
                  ambiguous);
      }
    }
  }

  UNROLL
  for (int i = 0; i < POINTS_PER_THREAD; ++i) {
    if (job.end_other > runs[i].start) atomicAdd(histogram + runs[i].slot, job.end_other - runs[i].start);
  }
  __syncthreads();
  for (int slot = threadIdx.x; slot < sizes.slots; slot += PAIR_BLOCK)
    atomic_add_64(counts + 2 * ((Index)job.histogram * sizes.slots + slot), histogram[slot]);
}
