// The portable pair count. Its histograms are in global memory.
#pragma once

#include "compute/simulations/astronomy/correlation/pairs/pair_kernels.h"

/// Neighbours in memory are neighbours in space, so most pairs fall in the same bin as the previous one, and
/// one atomic counts a whole run of them.
__device__ inline void count_runs(PairRules rules, PairJob job, int own, GLOBAL_MEM const PairPoint* points,
                                  GLOBAL_MEM const PointShear* shears, GLOBAL_MEM const SafeRange* ranges,
                                  GLOBAL_MEM unsigned* histogram, GLOBAL_MEM unsigned* ambiguous) {
  const PairPoint point = points[own];
  const PointShear shear = measures_shear(rules) ? shears[own] : no_shear();
  PairTally run = empty_tally();
  int slot = rules.bins + 1;
  int pi_bin = 0;
  SafeRange range = ranges[slot];
  for (int other = job.first == job.first_other ? own + 1 : job.first_other; other < job.end_other; ++other) {
    const PairPoint partner = points[other];
    Separation separation = {
        rules.measure == MEASURE_BY_ACOS ? angle_between(point, partner) : squared_separation(point, partner),
        0};
    if (rules.measure == MEASURE_PROJECTED) separation = projected_separation(rules, point, partner);
    const int starts_chunk = rules.sums > 0 && (other - job.first_other) % CHUNK_POINTS == 0;
    if (starts_chunk || separation.squared < range.from || separation.squared >= range.to ||
        separation.pi_bin != pi_bin) {
      add_tally(run, rules, slot, pi_bin, histogram);
      run = empty_tally();
      if (separation.pi_bin == PAIR_IS_FAR) continue;
      slot = slot_near(slot, separation.squared, ranges);
      range = ranges[slot];
      pi_bin = separation.pi_bin < 0 ? 0 : separation.pi_bin;
      if (separation.squared < range.from || separation.pi_bin == PAIR_IS_AMBIGUOUS) {
        list_ambiguous(ambiguous, rules.capacity, own, other, job.histogram);
        continue;
      }
    }
    tally_pair(&run, rules, 1, point, shear, partner, measures_shear(rules) ? shears[other] : shear);
  }
  add_tally(run, rules, slot, pi_bin, histogram);
}

/// One thread for each point of a job's tile. `shears` is read only if shear is measured.
__device__ inline void count_pairs_plain(ThreadIndex thread, PairRules rules, const PairJob* jobs,
                                         const PairPoint* points, const PointShear* shears,
                                         const SafeRange* ranges, unsigned* histograms, unsigned* ambiguous) {
  const PairJob job = jobs[thread.y];
  const int own = job.first + thread.x;
  if (own >= job.end) return;
  GLOBAL_MEM unsigned* const histogram = histograms + (Index)job.histogram * words_in_histogram(rules);
  // With these two as constants, the compiler makes a copy of the loop that tests for nothing else.
  PairRules plain = rules;
  plain.measure = MEASURE_SEPARATION;
  plain.sums = 0;
  if (rules.measure == plain.measure && rules.sums == plain.sums) {
    count_runs(plain, job, own, points, shears, ranges, histogram, ambiguous);
  } else {
    count_runs(rules, job, own, points, shears, ranges, histogram, ambiguous);
  }
}
