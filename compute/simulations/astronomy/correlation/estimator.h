// Turns counts of pairs into the correlation function w(θ) and its errors.
#pragma once

#include "compute/simulations/astronomy/correlation/counter.h"

namespace warpglass::correlation {

/// One bin's result.
struct Estimate {
  std::array<double, 3> pairs{};       ///< DD, DR and RR. Doubles hold them exactly, up to 9·10¹⁵.
  std::array<double, 3> normalised{};  ///< Each count over the total number of pairs of its type.
  double w = 0;                        ///< Landy and Szalay's estimate; NaN if there are no random pairs.
  double error = 0;                    ///< The jackknife error; NaN with only one region.
};

std::vector<Estimate> estimate(const PairCounts& counts, const Tiling& tiling, const AngleBins& bins);

}  // namespace warpglass::correlation
