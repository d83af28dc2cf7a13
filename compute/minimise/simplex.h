#pragma once

#include "compute/minimise/problem.h"

namespace warpglass {

/// One Nelder–Mead search, in double: dimension + 1 points that tumble downhill.
///
/// A free simplex ignores the bounds, as the classic method does. If it ends outside them or runs
/// away, it starts again from the nearest point inside, confined.
class Simplex {
 public:
  enum class Range : std::uint8_t { free, confined };

  /// The other vertices lie `steps` from the start, one along each axis. The problem must outlive the
  /// simplex.
  Simplex(const Problem& problem, const Coordinates& start, const Coordinates& steps, Range range);

  /// One reflection, expansion, contraction or shrink.
  void move();
  [[nodiscard]] bool finished() const { return finished_; }
  [[nodiscard]] int evaluations() const { return evaluations_; }

  /// Lowest first.
  [[nodiscard]] std::span<const Sample> vertices() const {
    return std::span(vertices_).first(problem_->dimension() + 1);
  }
  /// The lowest vertex, moved inside the bounds.
  [[nodiscard]] Sample best() const { return problem_->sample(problem_->clamped(vertices_[0].point)); }

 private:
  void spread(const Coordinates& start, const Coordinates& steps);
  Sample evaluate(const Coordinates& point);
  void tumble();
  void sort();

  const Problem* problem_;
  std::array<Sample, most_dimensions + 1> vertices_;
  Range range_;
  int moves_ = 0;
  int evaluations_ = 0;
  int restarts_ = 0;
  bool finished_ = false;
};

}  // namespace warpglass
