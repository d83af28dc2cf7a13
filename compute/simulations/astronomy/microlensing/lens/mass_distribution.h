// The stellar mass function, from which random stars take their masses.
#pragma once

#include "compute/simulations/astronomy/microlensing/settings.h"

namespace warpglass::microlensing {

/// Power laws, joined end to end.
class MassDistribution {
 public:
  explicit MassDistribution(const LensSettings& settings);

  [[nodiscard]] double mean() const { return mean_; }
  /// ⟨m²⟩/⟨m⟩
  [[nodiscard]] double weighted_mean() const { return weighted_mean_; }
  /// The inverse of the cumulative distribution: the mass that `fraction` of the stars lie below.
  [[nodiscard]] double at(double fraction) const;

 private:
  struct Piece {
    Interval masses;
    double power;  ///< The exponent of the cumulative number of stars.
    double fraction;
  };

  std::vector<Piece> pieces_;  ///< Empty if all masses are equal.
  double mean_;
  double weighted_mean_;
};

/// The typical deflection by random stars, √(κ⋆⟨m²⟩/⟨m⟩). A margin of this over √ε loses at most about a
/// fraction ε of the light.
double typical_deflection(const LensSettings& settings);

}  // namespace warpglass::microlensing
