// The portable pair count. Its histograms are in global memory.
#pragma once

#include "compute/simulations/astronomy/correlation/pairs/pair_kernels.h"

__device__ inline void count_runs(PairRules rules, PairJob job, int own, GLOBAL_MEM const PairPoint* points,
                                  GLOBAL_MEM const PointShear* shears, GLOBAL_MEM const SafeRange* ranges,
                                  GLOBAL_MEM unsigned* histogram, GLOBAL_MEM unsigned* ambiguous) {
  const PairPoint point = points[own];
  const PointShear shear = measures_shear(rules) ? shears[own] : no_shear();
  PairRun run = empty_run();
  for (int other = job.first == job.first_other ? own + 1 : job.first_other; other < job.end_other; ++other) {
    if (rules.sums > 0 && (other - job.first_other) % CHUNK_POINTS == 0) end_run(&run, rules, histogram);
    if (add_pair(&run, rules, point, shear, points[other], measures_shear(rules) ? shears[other] : shear,
                 ranges, histogram) == 0)
      list_ambiguous(ambiguous, rules.capacity, own, other, job.histogram);
  }
  end_run(&run, rules, histogram);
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
