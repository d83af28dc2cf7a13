// Published results that a scene quotes, to be shown beside the measured ones.
#pragma once

#include "compute/simulations/minimise/problem/problem.h"

namespace warpglass::minimise {

// Both throw InputError. A minimum's value is NaN unless the scene gives it.
std::vector<Sample> read_printed_minima(const Problem& problem, const SearchSettings& settings,
                                        const Definitions& definitions);
std::vector<std::pair<std::string, double>> read_printed_rates(const SearchSettings& settings,
                                                               const Definitions& definitions);

class PrintedFigures {
 public:
  /// Throws InputError.
  PrintedFigures(const Problem& problem, const SearchSettings& settings, const Definitions& definitions);

  /// Adds tables that list each published figure beside the measured one. The result named "seconds" is
  /// `time`.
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
