#pragma once

#include "compute/simulations/minimise/problem.h"

namespace warpglass::minimise {

/// How well a fit's parameters are known, from the curvature of χ² at its minimum.
struct FitErrors {
  Sample best;
  double reduced_chi_squared = 0;
  /// The rise in χ² that stands for 1σ: 1; or, if the data give no errors, the reduced χ².
  double unit = 1;
  /// Of each place, with the others free. NaN if the data cannot tell the parameters apart.
  Coordinates sigma{};
  Coordinates sigma_alone{};  ///< With the others held.
  std::array<Coordinates, max_dimensions> covariance{};
  /// The whitened maps that have been made, by their two axes. See views/confidence.h.
  std::shared_ptr<std::map<std::pair<int, int>, std::vector<float>>> maps =
      std::make_shared<decltype(maps)::element_type>();

  [[nodiscard]] bool are_known() const { return !std::isnan(sigma[0]); }
};

FitErrors errors_at(const Problem& problem, const Sample& best);

}  // namespace warpglass::minimise
