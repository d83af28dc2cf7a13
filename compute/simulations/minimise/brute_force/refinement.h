// Multi-scale brute force, which refines a grid's minima with finer and finer grids.
#pragma once

#include "compute/simulations/minimise/problem/problem.h"

namespace warpglass::minimise {

/// Lays a small grid round each minimum, with cells a quarter as wide at each level. It works in double
/// precision on the host, since within a few levels float32 could not tell the nodes apart.
class Refinement {
 public:
  /// A grid's lowest node, and its spacing.
  struct Level {
    Sample best;
    Coordinates spacing;
  };

  Refinement(std::span<const Sample> minima, std::span<const GridAxis> grid_axes, int levels);

  /// Evaluates one small grid.
  void advance(const Problem& problem);
  [[nodiscard]] bool finished() const { return done_ == levels_ * histories_.size(); }
  [[nodiscard]] double fraction_done() const {
    return finished() ? 1 : static_cast<double>(done_) / static_cast<double>(levels_ * histories_.size());
  }
  [[nodiscard]] double evaluations() const { return evaluations_; }

  /// Each minimum's levels so far, starting with the original grid.
  [[nodiscard]] std::span<const std::vector<Level>> histories() const { return histories_; }

 private:
  std::vector<std::vector<Level>> histories_;
  std::size_t levels_;
  std::size_t done_ = 0;
  std::optional<Sample> moved_to_;
  int moves_ = 0;
  double evaluations_ = 0;
};

}  // namespace warpglass::minimise
