// Turns counts of pairs into a statistic's estimate, and its jackknife covariance.
#pragma once

#include "compute/simulations/astronomy/correlation/pairs/counter.h"

namespace warpglass::correlation {

/// The counts so far, for each type of pair: in all, and with either end in each region.
class PairTotals {
 public:
  explicit PairTotals(const Tiling& tiling);

  void add(const PairCounts& counts);
  /// One type's histogram, without the pairs that touch a region if that is given.
  [[nodiscard]] std::vector<HistogramEntry> histogram(std::size_t type,
                                                      std::optional<int> left_out = {}) const;
  [[nodiscard]] std::size_t bytes() const { return entries_.size() * sizeof(HistogramEntry); }

  double measured = 0;
  double settled = 0;

 private:
  [[nodiscard]] std::size_t start_of(std::size_t type, int region) const {
    return (type * (regions_ + 1) + region) * size_;
  }

  std::size_t size_;
  int regions_;
  std::vector<HistogramEntry> entries_;
};

/// One type of pair, bin by bin. In a projected count, the bins of π run fastest.
struct BinnedPairs {
  std::vector<double> pairs;                  ///< Doubles hold them exactly, up to 9·10¹⁵.
  std::vector<double> weights;                ///< With no weights, they are the pairs again.
  std::vector<double> normalised;             ///< Each weight over that of all the pairs of this type.
  std::array<std::vector<double>, 2> shears;  ///< The weighted means of the two terms.
};

struct Estimate {
  std::vector<BinnedPairs> types;
  std::vector<double> xi;  ///< Landy and Szalay's estimate in each bin. It is NaN with no random pairs.
  /// What the statistic is quoted as: w, ξ or wp; γt and then γx; or ξ+ and then ξ−.
  std::vector<double> values;
};

class Estimator {
 public:
  explicit Estimator(std::shared_ptr<const Tiling> tiling);

  [[nodiscard]] Estimate estimate(const PairTotals& totals, std::optional<int> left_out = {}) const;
  /// The covariance of the estimate's values, row by row. It is NaN with only one region.
  [[nodiscard]] std::vector<double> covariance(const PairTotals& totals) const;

 private:
  struct WeightSums {
    double weights = 0;
    double squares = 0;
  };
  [[nodiscard]] WeightSums sums_of(Role role, std::optional<int> left_out) const;

  std::shared_ptr<const Tiling> tiling_;
  std::array<std::vector<WeightSums>, 3> in_region_;
};

}  // namespace warpglass::correlation
