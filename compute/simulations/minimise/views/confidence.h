// A fit's χ² over two axes, with the others free. A grid misses the floor of a narrow, slanting valley, and
// would make its contours too small. So where parameters are correlated, χ² is mapped again in whitened
// coordinates, in which that valley is round.
#pragma once

#include "compute/simulations/minimise/fit/errors.h"
#include "compute/simulations/minimise/views/sheet.h"

namespace warpglass::minimise {

class Confidence {
 public:
  /// `swept` is the close-up's projection on those axes. In one dimension, `up` is ignored.
  Confidence(const Problem& problem, const FitErrors& errors, int across, int up, const Sheet& swept);

  /// The lowest χ² that is known there.
  [[nodiscard]] float at(Point point) const;
  /// The same over all values of the second axis.
  [[nodiscard]] float lowest_at(double x) const;
  /// Adds the contours that hold 68%, 95% and 99.7%.
  void add_contours(Shapes& shapes) const;

 private:
  [[nodiscard]] Point from_white(Point white) const;
  [[nodiscard]] Point to_white(Point point) const;
  [[nodiscard]] float chi_squared(double rise) const {
    return static_cast<float>(errors_->best.value + rise * errors_->unit);
  }

  const FitErrors* errors_;
  Sheet swept_;
  Sheet white_;  ///< The rise in χ², in the errors' unit. Empty unless the fit is correlated.
  Point best_;
  Point sigma_;      ///< Of the first axis; and of the second, with the first held.
  double lean_ = 0;  ///< How far the second moves with one σ of the first.
};

}  // namespace warpglass::minimise
