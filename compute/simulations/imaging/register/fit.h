// The three parts of a fit: a search for a start, Gauss–Newton for the affine part, and demons for the rest.
#pragma once

#include <array>

#include "compute/simulations/imaging/register/matcher.h"

namespace warpglass::registration {

/// Returns the best of `start` and a grid of all shifts and angles, once each hopeful has been fitted a
/// little.
Affine search_for_start(Matcher& matcher, const Affine& start, bool is_rigid);

/// Whether the fit is doubtful, and an affine search by mutual information lines the edges up clearly better.
/// Noise lowers the agreement of both, so it cannot condemn a true fit.
bool finds_better_fit(Matcher& matcher, const Transform& transform);

/// The steps of a rigid or affine fit at one level of the pyramid.
class GaussNewton {
 public:
  /// A step moves no pixel of the level by more than `longest_step`, and one under `tolerance` is the last.
  GaussNewton(int level, bool is_rigid, double longest_step, double tolerance)
      : level_(level), is_rigid_(is_rigid), longest_step_(longest_step), tolerance_(tolerance) {}

  /// Improves `affine`, and returns how well it matched before.
  Match step(Matcher& matcher, Affine& affine);
  [[nodiscard]] bool has_converged() const { return has_converged_; }

 private:
  int level_;
  bool is_rigid_;
  double longest_step_;
  double tolerance_;
  bool has_converged_ = false;
  double gain_ = 1;  ///< What the equations' answer is multiplied by.
  std::array<double, 6> last_step_{};
  double last_slope_ = 0;  ///< How steeply the cost fell along the last step, at its start.
};

/// Bends `transform` a little more at that level, and returns how well it matched before.
Match demons_step(Matcher& matcher, int level, double smoothness, Transform& transform);

}  // namespace warpglass::registration
