#pragma once

#include "compute/core/batch_sizer.h"
#include "compute/minimise/simplex.h"

namespace warpglass {

/// Many simplexes that move in step, on the host's threads.
class Swarm {
 public:
  Swarm(std::vector<Simplex> simplexes, int dimension);

  /// One batch of rounds, going no further than `share`.
  void advance(double share, Seconds budget);

  [[nodiscard]] bool finished() const { return finished_; }
  /// Grows with the logarithm of the rounds: a simplex crosses the landscape in its first dozen moves,
  /// and spends the rest on digits that nobody can see.
  [[nodiscard]] double share_done() const;
  [[nodiscard]] std::int64_t rounds() const { return rounds_; }
  [[nodiscard]] double evaluations() const;
  [[nodiscard]] std::vector<Sample> results() const;

  /// The first few hundred simplexes and their trails, seen along all axes but x and y, and only those
  /// whose lowest vertex is `shown`.
  [[nodiscard]] Shapes shapes(const std::function<bool(const Coordinates&)>& shown) const;

 private:
  std::vector<Simplex> simplexes_;
  std::vector<std::vector<Point>> trails_;
  double usual_rounds_;
  std::int64_t rounds_ = 0;
  bool finished_ = false;
  BatchSizer batches_;
};

}  // namespace warpglass
