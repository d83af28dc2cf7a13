#pragma once

#include "compute/simulations/astronomy/correlation/counter.h"

namespace warpglass::correlation {

/// One bin's result.
struct Estimate {
  std::array<double, 3> pairs{};   ///< DD, DR and RR. Doubles hold them exactly, up to 9·10¹⁵.
  std::array<double, 3> shares{};  ///< Of all the pairs of each kind.
  double w = 0;                    ///< By Landy and Szalay's estimator; NaN if there are no random pairs.
  double error = 0;                ///< By the jackknife; NaN with one region.
};

std::vector<Estimate> estimate(const PairCounts& counts, const Tiling& tiling, const AngleBins& bins);

}  // namespace warpglass::correlation
