#pragma once

#include "compute/microlensing/settings.h"

namespace warpglass {

/// The distribution of stellar masses: power laws, joined end to end.
class Masses {
 public:
  explicit Masses(const LensSettings& settings);

  [[nodiscard]] double mean() const { return mean_; }
  /// The mass that `share` of the stars lie below.
  [[nodiscard]] double at(double share) const;

 private:
  struct Piece {
    Interval masses;
    double power;  ///< Of the number below a mass.
    double share;
  };

  std::vector<Piece> pieces_;  ///< None if all masses are equal.
  double mean_;
};

}  // namespace warpglass
