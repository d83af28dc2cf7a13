#pragma once

#include "compute/simulations/minimise/problem.h"

namespace warpglass::minimise {

/// Multi-scale brute force: round each minimum of a grid, a small grid with cells a quarter as wide, and so
/// on. It is in double, on the host: within a few levels, floats could no longer tell the nodes apart.
class Refinement {
 public:
  /// A grid's lowest node, and its spacing.
  struct Level {
    Sample best;
    Coordinates spacing;
  };

  Refinement(std::span<const Sample> minima, std::span<const Ruler> rulers, int levels);

  /// One grid.
  void advance(const Problem& problem);
  [[nodiscard]] bool finished() const { return done_ == levels_ * trails_.size(); }
  [[nodiscard]] double fraction_done() const {
    return finished() ? 1 : static_cast<double>(done_) / static_cast<double>(levels_ * trails_.size());
  }
  [[nodiscard]] double evaluations() const { return evaluations_; }

  /// For each minimum, its levels so far, from the first grid on.
  [[nodiscard]] std::span<const std::vector<Level>> trails() const { return trails_; }

 private:
  std::vector<std::vector<Level>> trails_;
  std::size_t levels_;
  std::size_t done_ = 0;
  std::optional<Sample> moved_to_;
  int moves_ = 0;
  double evaluations_ = 0;
};

}  // namespace warpglass::minimise
