// The tables, plots and maps of a statistic of pairs.
#pragma once

#include "compute/simulations/astronomy/correlation/pairs/estimator.h"

namespace warpglass::correlation {

/// The errors and the covariance are NaN until the snapshot's progress is complete.
void add_pair_outputs(Snapshot& snapshot, Device& device, const Tiling& tiling, const Estimator& estimator,
                      const PairTotals& totals);

}  // namespace warpglass::correlation
