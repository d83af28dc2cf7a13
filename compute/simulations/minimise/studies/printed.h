#pragma once

#include "compute/simulations/minimise/problem.h"

namespace warpglass::minimise {

// Each throws InputError. A minimum's value is NaN unless it is given.
std::vector<Sample> read_printed_minima(const Problem& problem, const SearchSettings& settings,
                                        const Definitions& definitions);
std::vector<std::pair<std::string, double>> read_printed_rates(const SearchSettings& settings,
                                                               const Definitions& definitions);

/// The published figures that a scene quotes.
class Printed {
 public:
  /// Throws InputError.
  Printed(const Problem& problem, const SearchSettings& settings, const Definitions& definitions);

  /// Lists each beside what the snapshot has measured. The result "seconds" is `time`.
  void add_to(Snapshot& snapshot, const Problem& problem, std::span<const Sample> minima, Seconds time) const;

 private:
  struct Figure {
    std::string label;
    std::string result;
    double value;
  };

  std::vector<Figure> figures_;
  std::vector<Sample> minima_;
};

}  // namespace warpglass::minimise
