// The portable pair count. Its histograms are in global memory.
#pragma once

#include "compute/simulations/astronomy/correlation/pairs/pair_kernels.h"

/// One thread for each point of a job's tile. `shears` is read only if shear is measured.
__device__ inline void count_pairs_plain(ThreadIndex thread, PairRules rules, const PairJob* jobs,
                                         const PairPoint* points, const PointShear* shears,
                                         const SafeRange* ranges, unsigned* histograms, unsigned* ambiguous) {
  const PairJob job = jobs[thread.y];
  const int own = job.first + thread.x;
  if (own >= job.end) return;
  GLOBAL_MEM unsigned* const histogram = histograms + (Index)job.histogram * words_in_histogram(rules);
  const PointShear no_shear = {0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F};
  const PairPoint point = points[own];
  const PointShear shear = measures_shear(rules) ? shears[own] : no_shear;
  PairRun run = empty_run(rules);
  for (int other = job.first == job.first_other ? own + 1 : job.first_other; other < job.end_other; ++other) {
    if (rules.sums > 0 && (other - job.first_other) % CHUNK_POINTS == 0) end_run(&run, rules, histogram);
    if (add_pair(&run, rules, point, shear, points[other], measures_shear(rules) ? shears[other] : no_shear,
                 ranges, histogram) == 0)
      list_ambiguous(ambiguous, rules.capacity, own, other, job.histogram);
  }
  end_run(&run, rules, histogram);
}
