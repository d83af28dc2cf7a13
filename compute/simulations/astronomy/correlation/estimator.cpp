// The Landy–Szalay estimator w = (DD − 2 DR + RR) / RR, and its jackknife errors.
#include "compute/simulations/astronomy/correlation/estimator.h"

#include <numeric>

namespace warpglass::correlation {
namespace {

using Triple = std::array<double, 3>;

Triple normalise(const Triple& pairs, double galaxies, double randoms) {
  return {pairs[0] / (galaxies * (galaxies - 1) / 2), pairs[1] / (galaxies * randoms),
          pairs[2] / (randoms * (randoms - 1) / 2)};
}

double landy_szalay(const Triple& normalised) {
  const auto [dd, dr, rr] = normalised;
  return rr > 0 ? (dd - 2 * dr + rr) / rr : NAN;
}

}  // namespace

std::vector<Estimate> estimate(const PairCounts& counts, const Tiling& tiling, const AngleBins& bins) {
  const int regions = tiling.regions();
  const double galaxies = tiling.galaxies();
  const double randoms = static_cast<double>(tiling.points().size()) - galaxies;
  std::vector<Estimate> estimates(bins.count());
  for (int bin = 0; bin < bins.count(); ++bin) {
    Estimate& result = estimates[bin];
    std::vector<Triple> touching(regions);  // The pairs with either end in each region.
    for (int pair_type = 0; pair_type < 3; ++pair_type) {
      for (int region_pair = 0; region_pair < regions * regions; ++region_pair) {
        const int a = region_pair / regions;
        const int b = region_pair % regions;
        const auto pairs =
            static_cast<double>(counts[tiling.histogram_of(pair_type, a, b) * bins.slots() + bin + 1]);
        result.pairs.at(pair_type) += pairs;
        touching[a].at(pair_type) += pairs;
        touching[b].at(pair_type) += a != b ? pairs : 0;
      }
    }
    result.normalised = normalise(result.pairs, galaxies, randoms);
    result.w = landy_szalay(result.normalised);
    std::vector<double> w_without(regions);
    for (int region = 0; region < regions; ++region) {
      Triple rest{};
      std::ranges::transform(result.pairs, touching[region], rest.begin(), std::minus());
      w_without[region] = landy_szalay(
          normalise(rest, galaxies - tiling.count_in(0, region), randoms - tiling.count_in(1, region)));
    }
    const double mean = std::reduce(w_without.begin(), w_without.end()) / regions;
    for (const double w : w_without) result.error += (w - mean) * (w - mean);
    result.error = std::sqrt(result.error * (regions - 1) / regions);
  }
  return estimates;
}

}  // namespace warpglass::correlation
