#pragma once

#include "compute/simulations/astronomy/microlensing/settings.h"

namespace warpglass::microlensing {

/// The distribution of stellar masses: power laws, joined end to end.
class Masses {
 public:
  explicit Masses(const LensSettings& settings);

  [[nodiscard]] double mean() const { return mean_; }
  /// ⟨m²⟩/⟨m⟩
  [[nodiscard]] double weighted_mean() const { return weighted_mean_; }
  /// The mass that `share` of the stars lie below.
  [[nodiscard]] double at(double fraction) const;

 private:
  struct Piece {
    Interval masses;
    double power;  ///< Of the number below a mass.
    double fraction;
  };

  std::vector<Piece> pieces_;  ///< None if all masses are equal.
  double mean_;
  double weighted_mean_;
};

/// How far random stars throw rays. A margin of this over √ε loses at most about a share ε of the light.
double scatter_of(const LensSettings& settings);

}  // namespace warpglass::microlensing
