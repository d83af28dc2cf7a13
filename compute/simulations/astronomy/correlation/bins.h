#pragma once

#include "compute/simulations/astronomy/correlation/pair_kernels.h"
#include "compute/simulations/astronomy/correlation/sky.h"

namespace warpglass::correlation {

class AngleBins {
 public:
  /// Throws InputError.
  explicit AngleBins(const CorrelationSettings& settings);

  [[nodiscard]] int count() const { return static_cast<int>(degrees_.size()) - 1; }
  [[nodiscard]] int slots() const { return count() + 2; }
  [[nodiscard]] Interval degrees(int bin) const { return {degrees_[bin], degrees_[bin + 1]}; }
  [[nodiscard]] double middle(int bin) const {
    return is_logarithmic_ ? std::sqrt(degrees_[bin] * degrees_[bin + 1]) : degrees(bin).at(0.5);
  }
  [[nodiscard]] double longest_chord() const { return std::sqrt(chords_.back()); }

  /// In double. This is what "exact" means.
  [[nodiscard]] int slot_of(const Direction& a, const Direction& b) const;

  /// For each slot: of squared chords in float, allowing for their rounding; and of angles in radians, as
  /// they come.
  [[nodiscard]] std::vector<SureRange> sure_chords() const;
  [[nodiscard]] std::vector<SureRange> angles() const;

 private:
  bool is_logarithmic_;
  std::vector<double> degrees_;
  std::vector<double> chords_;  ///< Squared.
};

}  // namespace warpglass::correlation
