// A fit's confidence regions: its χ² over two axes, minimised over the others. A grid misses the floor of a
// narrow, slanting valley, and would make the contours too small. So where parameters are correlated, χ² is
// mapped again in whitened coordinates, in which that valley is round.
#pragma once

#include "compute/simulations/minimise/fit/errors.h"
#include "compute/simulations/minimise/views/host_field.h"

namespace warpglass::minimise {

class ConfidenceMap {
 public:
  /// `projection` is the close-up's projection onto those axes. In one dimension, `up` is ignored.
  ConfidenceMap(const Problem& problem, const FitErrors& errors, int across, int up,
                const HostField& projection);

  /// The lowest χ² that is known at a point.
  [[nodiscard]] float at(Point point) const;
  /// The lowest χ² at x, over all values of the second axis.
  [[nodiscard]] float lowest_at(double x) const;
  /// Adds the contours that hold 68%, 95% and 99.7%.
  void add_contours(Shapes& shapes) const;

 private:
  [[nodiscard]] Point from_whitened(Point whitened) const;
  [[nodiscard]] Point to_whitened(Point point) const;
  [[nodiscard]] float chi_squared(double rise) const {
    return static_cast<float>(errors_->best.value + rise * errors_->one_sigma_rise);
  }

  const FitErrors* errors_;
  HostField projection_;
  HostField whitened_;  ///< The rise in χ², in units of `one_sigma_rise`. Empty unless the fit is correlated.
  Point best_;
  Point sigma_;       ///< The σ of the first axis, and of the second with the first fixed.
  double shear_ = 0;  ///< How far the second axis moves with one σ of the first.
};

}  // namespace warpglass::minimise
