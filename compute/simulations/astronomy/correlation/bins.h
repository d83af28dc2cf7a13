// The bins of angular separation, with their edges in the forms that the host and the kernels need.
#pragma once

#include "compute/simulations/astronomy/correlation/pair_kernels.h"
#include "compute/simulations/astronomy/correlation/sky.h"

namespace warpglass::correlation {

class AngleBins {
 public:
  /// Throws InputError.
  explicit AngleBins(const CorrelationSettings& settings);

  [[nodiscard]] int count() const { return static_cast<int>(degrees_.size()) - 1; }
  /// The bins, with an underflow slot before them and an overflow slot after.
  [[nodiscard]] int slots() const { return count() + 2; }
  [[nodiscard]] Interval degrees(int bin) const { return {degrees_[bin], degrees_[bin + 1]}; }
  [[nodiscard]] double middle(int bin) const {
    return is_logarithmic_ ? std::sqrt(degrees_[bin] * degrees_[bin + 1]) : degrees(bin).at(0.5);
  }
  [[nodiscard]] double max_chord() const { return std::sqrt(squared_chords_.back()); }

  /// The slot of a pair, computed in double. This defines the exact counts.
  [[nodiscard]] int slot_of(const Direction& a, const Direction& b) const;

  /// For each slot, the squared chords in float that belong to it whatever their rounding.
  [[nodiscard]] std::vector<SafeRange> safe_squared_chords() const;
  /// For each slot, its angles in radians, with no allowance for rounding.
  [[nodiscard]] std::vector<SafeRange> angles() const;

 private:
  bool is_logarithmic_;
  std::vector<double> degrees_;
  std::vector<double> squared_chords_;
};

}  // namespace warpglass::correlation
