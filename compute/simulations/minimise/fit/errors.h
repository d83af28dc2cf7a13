// The uncertainties of a fit's parameters.
#pragma once

#include "compute/simulations/minimise/problem/problem.h"

namespace warpglass::minimise {

/// How well a fit's parameters are known, from the curvature of χ² at its minimum.
struct FitErrors {
  Sample best;
  double reduced_chi_squared = 0;
  /// The rise in χ² that stands for 1σ. It is 1, or the reduced χ² if the data have no errors.
  double one_sigma_rise = 1;
  /// The error in each position, with the other parameters free. NaN if the data cannot tell them apart.
  Coordinates sigma{};
  Coordinates conditional_sigma{};  ///< The error with the other parameters fixed.
  std::array<Coordinates, max_dimensions> covariance{};
  /// A cache of the whitened maps of χ², keyed by their two axes. See views/confidence.h.
  std::shared_ptr<std::map<std::pair<int, int>, std::vector<float>>> whitened_maps =
      std::make_shared<decltype(whitened_maps)::element_type>();

  [[nodiscard]] bool are_known() const { return !std::isnan(sigma[0]); }
};

FitErrors errors_at(const Problem& problem, const Sample& best);

}  // namespace warpglass::minimise
