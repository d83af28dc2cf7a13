#include "compute/simulations/astronomy/correlation/estimator.h"

#include <numeric>

namespace warpglass::correlation {
namespace {

using Triple = std::array<double, 3>;

Triple shares_of(const Triple& pairs, double galaxies, double randoms) {
  return {pairs[0] / (galaxies * (galaxies - 1) / 2), pairs[1] / (galaxies * randoms),
          pairs[2] / (randoms * (randoms - 1) / 2)};
}

double landy_szalay(const Triple& shares) {
  const auto [dd, dr, rr] = shares;
  return rr > 0 ? (dd - 2 * dr + rr) / rr : NAN;
}

}  // namespace

std::vector<Estimate> estimate(const PairCounts& counts, const Tiling& tiling, const AngleBins& bins) {
  const int regions = tiling.regions();
  const double galaxies = tiling.galaxies();
  const double randoms = static_cast<double>(tiling.points().size()) - galaxies;
  std::vector<Estimate> estimates(bins.count());
  for (int bin = 0; bin < bins.count(); ++bin) {
    Estimate& own = estimates[bin];
    std::vector<Triple> touching(regions);  // The pairs with either end in each region.
    for (int kinds = 0; kinds < 3; ++kinds) {
      for (int two = 0; two < regions * regions; ++two) {
        const int a = two / regions;
        const int b = two % regions;
        const auto pairs =
            static_cast<double>(counts[tiling.histogram_of(kinds, a, b) * bins.slots() + bin + 1]);
        own.pairs.at(kinds) += pairs;
        touching[a].at(kinds) += pairs;
        touching[b].at(kinds) += a != b ? pairs : 0;
      }
    }
    own.shares = shares_of(own.pairs, galaxies, randoms);
    own.w = landy_szalay(own.shares);
    std::vector<double> without(regions);
    for (int region = 0; region < regions; ++region) {
      Triple rest{};
      std::ranges::transform(own.pairs, touching[region], rest.begin(), std::minus());
      without[region] = landy_szalay(
          shares_of(rest, galaxies - tiling.count_in(0, region), randoms - tiling.count_in(1, region)));
    }
    const double mean = std::reduce(without.begin(), without.end()) / regions;
    for (const double w : without) own.error += (w - mean) * (w - mean);
    own.error = std::sqrt(own.error * (regions - 1) / regions);
  }
  return estimates;
}

}  // namespace warpglass::correlation
