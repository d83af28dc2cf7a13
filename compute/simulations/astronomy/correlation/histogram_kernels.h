// The tuned count, compiled at run time: a group to a job, with a histogram in shared memory as in the talk.
#pragma once

#include "compute/device/portable.h"
#include "compute/simulations/astronomy/correlation/pair_kernels.h"

enum { PAIR_GROUP = 128, POINTS_OF_ITEM = 4 };

/// The pairs that one point has had in one bin, one after another, since the run began at the point `since`.
/// They need no counting, so a pair costs six operations and two comparisons.
typedef struct {
  SureRange range;
  int slot, since;
} PairRun;

/// The pair with `other` is not in the run's range.
__device__ inline void end_run(PairRun* run, float apart, int own, int other, PairJob job, PairOutput output,
                               SHARED_MEM const SureRange* ranges, SHARED_MEM unsigned* histogram,
                               GLOBAL_MEM unsigned* unsure) {
  if (other > run->since) atomicAdd(histogram + run->slot, other - run->since);
  while (run->slot > 0 && apart < ranges[run->slot - 1].to) --run->slot;
  while (apart >= ranges[run->slot].to) ++run->slot;
  run->range = ranges[run->slot];
  if (other < run->since) return;  // A pair that is not this point's to count.
  run->since = other;
  if (apart >= run->range.from) return;
  list_pair(output, own, other, job.histogram, unsure);
  ++run->since;
}

__global__ void __launch_bounds__(PAIR_GROUP, 1)
    count_pairs_in_groups(PairOutput output, const PairJob* jobs, const float4* points,
                          const SureRange* all_ranges, unsigned* counts, unsigned* unsure) {
  __shared__ float4 tile[PAIR_GROUP];
  __shared__ SureRange ranges[MOST_SLOTS];
  __shared__ unsigned histogram[MOST_SLOTS];
  const PairJob job = jobs[(int)blockIdx.x];
  for (int slot = threadIdx.x; slot < output.slots; slot += PAIR_GROUP) {
    ranges[slot] = all_ranges[slot];
    histogram[slot] = 0;
  }
  // An item's points are neighbours, and so are a warp's, so that their runs end together.
  const int first_own = job.first + (int)threadIdx.x * POINTS_OF_ITEM;
  SkyPoint own[POINTS_OF_ITEM];
  PairRun runs[POINTS_OF_ITEM];
  UNROLL
  for (int i = 0; i < POINTS_OF_ITEM; ++i) {
    const float4 point = points[min(first_own + i, job.end - 1)];
    const SkyPoint loaded = {point.x, point.y, point.z, 0.0F};
    const PairRun run = {{0.0F, 0.0F},
                         output.slots - 1,
                         first_own + i >= job.end
                             ? job.end_other
                             : (job.first == job.first_other ? first_own + i + 1 : job.first_other)};
    own[i] = loaded;
    runs[i] = run;
  }

  for (int first = job.first_other; first < job.end_other; first += PAIR_GROUP) {
    __syncthreads();
    tile[(int)threadIdx.x] = points[min(first + (int)threadIdx.x, job.end_other - 1)];
    __syncthreads();
    const int count = min((int)PAIR_GROUP, job.end_other - first);
    for (int j = 0; j < count; ++j) {
      const float4 point = tile[j];
      const SkyPoint other = {point.x, point.y, point.z, 0.0F};
      float apart[POINTS_OF_ITEM];
      int all_go_on = 1;
      UNROLL
      for (int i = 0; i < POINTS_OF_ITEM; ++i) {
        apart[i] = chord_between(own[i], other);
        all_go_on &= (apart[i] >= runs[i].range.from) & (apart[i] < runs[i].range.to);
      }
      if (all_go_on) continue;
      UNROLL
      for (int i = 0; i < POINTS_OF_ITEM; ++i) {
        if (apart[i] < runs[i].range.from || apart[i] >= runs[i].range.to)
          end_run(&runs[i], apart[i], first_own + i, first + j, job, output, ranges, histogram, unsure);
      }
    }
  }

  UNROLL
  for (int i = 0; i < POINTS_OF_ITEM; ++i) {
    if (job.end_other > runs[i].since) atomicAdd(histogram + runs[i].slot, job.end_other - runs[i].since);
  }
  __syncthreads();
  for (int slot = threadIdx.x; slot < output.slots; slot += PAIR_GROUP)
    atomic_add_64(counts + 2 * ((Index)job.histogram * output.slots + slot), histogram[slot]);
}
