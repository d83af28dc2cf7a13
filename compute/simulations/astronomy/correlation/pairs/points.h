// A survey's points as the kernels see them, and the wide integers in which the kernels' sums come back.
#pragma once

#include "compute/simulations/astronomy/correlation/pairs/pair_kernels.h"
#include "compute/simulations/astronomy/correlation/survey/survey.h"

namespace warpglass::correlation {

/// An entry of a histogram, laid out as exact_kernels.h has it.
__extension__ using HistogramEntry = __int128;
static_assert(sizeof(HistogramEntry) == WORDS_PER_ENTRY * sizeof(unsigned));

inline HistogramEntry entry_of_sum(double sum) { return static_cast<HistogramEntry>(sum * 0x1p64); }
inline double sum_of_entry(HistogramEntry entry) { return static_cast<double>(entry) * 0x1p-64; }

inline void add_entries(std::span<HistogramEntry> sums, std::span<const HistogramEntry> more) {
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += more[i];
}

/// The catalogues one after another, in the order of their roles. Positions are divided by the survey's
/// `max_distance`, and weights by their catalogue's `weight_unit`.
struct KernelPoints {
  explicit KernelPoints(const Survey& survey);

  [[nodiscard]] int first_of(Role role) const { return firsts.at(static_cast<std::size_t>(role)); }
  [[nodiscard]] Role role_of(int index) const {
    return index < firsts[1] ? Role::galaxies : (index < firsts[2] ? Role::randoms : Role::other);
  }
  /// A power of two near the catalogue's mean weight, so that no sum can overflow an entry.
  [[nodiscard]] double weight_unit(Role role) const {
    return weight_units.at(static_cast<std::size_t>(role));
  }

  std::vector<PairPoint> points;
  std::vector<PointShear> shears;  ///< It is empty unless the statistic uses shears.
  std::array<int, 3> firsts{};
  std::array<double, 3> weight_units{1, 1, 1};
  bool has_weights = false;
};

}  // namespace warpglass::correlation
