// The tuned count, compiled at run time: a group to a job, with a histogram in shared memory as in the talk.
#pragma once

#include "compute/device/group.h"
#include "compute/simulations/astronomy/correlation/pair_kernels.h"

enum { PAIR_GROUP = 128, POINTS_OF_ITEM = 4 };

/// The pairs that one point has had in one bin, one after another, since the run began at the point `since`.
/// They need no counting, so a pair costs six operations and two comparisons.
typedef struct {
  SureRange range;
  int slot, since;
} PairRun;

/// The pair with `other` is not in the run's range.
PORTABLE void end_run(PairRun* run, float apart, int own, int other, PairJob job, PairOutput output,
                      IN_SHARED const SureRange* ranges, IN_SHARED unsigned* histogram,
                      GLOBAL unsigned* unsure) {
  if (other > run->since) count_in_shared(histogram + run->slot, other - run->since);
  while (run->slot > 0 && apart < ranges[run->slot - 1].to) --run->slot;
  while (apart >= ranges[run->slot].to) ++run->slot;
  run->range = ranges[run->slot];
  if (other < run->since) return;  // A pair that is not this point's to count.
  run->since = other;
  if (apart >= run->range.from) return;
  list_pair(output, own, other, job.histogram, unsure);
  ++run->since;
}

GROUP_KERNEL(PAIR_GROUP, 1)
count_pairs_in_groups(PairOutput output, GLOBAL const PairJob* jobs, GLOBAL const float4* points,
                      GLOBAL const SureRange* all_ranges, GLOBAL unsigned* counts, GLOBAL unsigned* unsure) {
  SHARED float4 tile[PAIR_GROUP];
  SHARED SureRange ranges[MOST_SLOTS];
  SHARED unsigned histogram[MOST_SLOTS];
  const PairJob job = jobs[group_x()];
  for (int slot = place_in_group(); slot < output.slots; slot += PAIR_GROUP) {
    ranges[slot] = all_ranges[slot];
    histogram[slot] = 0;
  }
  // An item's points are neighbours, and so are a warp's, so that their runs end together.
  const int first_own = job.first + place_in_group() * POINTS_OF_ITEM;
  SkyPoint own[POINTS_OF_ITEM];
  PairRun runs[POINTS_OF_ITEM];
  UNROLLED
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
    wait_for_group();
    tile[place_in_group()] = points[min(first + place_in_group(), job.end_other - 1)];
    wait_for_group();
    const int count = min((int)PAIR_GROUP, job.end_other - first);
    for (int j = 0; j < count; ++j) {
      const float4 point = tile[j];
      const SkyPoint other = {point.x, point.y, point.z, 0.0F};
      float apart[POINTS_OF_ITEM];
      int all_go_on = 1;
      UNROLLED
      for (int i = 0; i < POINTS_OF_ITEM; ++i) {
        apart[i] = chord_between(own[i], other);
        all_go_on &= (apart[i] >= runs[i].range.from) & (apart[i] < runs[i].range.to);
      }
      if (all_go_on) continue;
      UNROLLED
      for (int i = 0; i < POINTS_OF_ITEM; ++i) {
        if (apart[i] < runs[i].range.from || apart[i] >= runs[i].range.to)
          end_run(&runs[i], apart[i], first_own + i, first + j, job, output, ranges, histogram, unsure);
      }
    }
  }

  UNROLLED
  for (int i = 0; i < POINTS_OF_ITEM; ++i) {
    if (job.end_other > runs[i].since)
      count_in_shared(histogram + runs[i].slot, job.end_other - runs[i].since);
  }
  wait_for_group();
  for (int slot = place_in_group(); slot < output.slots; slot += PAIR_GROUP)
    count_far(counts + 2 * ((Index)job.histogram * output.slots + slot), histogram[slot]);
}
