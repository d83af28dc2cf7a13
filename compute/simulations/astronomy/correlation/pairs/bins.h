// Bins of separation, with their edges in the forms that the host and the kernels need.
#pragma once

#include "compute/simulations/astronomy/correlation/pairs/exact_kernels.h"
#include "compute/simulations/astronomy/correlation/survey/survey.h"

namespace warpglass::correlation {

/// How far a separation that a kernel measures can be from the true one, for points no further than 1 from
/// the origin. Rounding two points to floats moves each component of their difference by up to 2⁻²⁴, and so
/// its length by up to 1.04e-7. The arithmetic adds a few units in the last place.
inline double rounding_of(double separation) { return 1.05e-7 + 3e-7 * separation; }

class Bins {
 public:
  /// The edges rise. On the sky they are in degrees.
  Bins(std::vector<double> edges, bool is_on_sky, bool is_logarithmic);
  /// The bins of θ, r or rp that the settings ask for. Throws InputError.
  static Bins of(const CorrelationSettings& settings);

  [[nodiscard]] int count() const { return static_cast<int>(edges_.size()) - 1; }
  [[nodiscard]] Interval range(int bin) const { return {edges_[bin], edges_[bin + 1]}; }
  [[nodiscard]] double middle(int bin) const {
    return is_logarithmic_ ? std::sqrt(edges_[bin] * edges_[bin + 1]) : range(bin).at(0.5);
  }
  /// The last edge, as a straight-line distance.
  [[nodiscard]] double reach() const { return std::sqrt(squared_edges_.back()); }

  /// The bin of a squared distance in double, which defines the exact counts. It is −1 below the first, and
  /// count() beyond the last.
  [[nodiscard]] int bin_of(double squared) const {
    return static_cast<int>(std::ranges::upper_bound(squared_edges_, squared) - squared_edges_.begin()) - 1;
  }
  [[nodiscard]] bool contains(int bin) const { return bin >= 0 && bin < count(); }

  /// For each slot, the squared separations in float that belong to it whatever their rounding. Kernels
  /// measure in units of `unit`, and may be out by `margin` besides rounding_of().
  [[nodiscard]] std::vector<SafeRange> safe_ranges(double unit, double margin = 0) const;
  /// For each slot, its angles in radians, with no allowance for rounding.
  [[nodiscard]] std::vector<SafeRange> angles() const;

 private:
  bool is_logarithmic_;
  std::vector<double> edges_;
  std::vector<double> squared_edges_;
};

}  // namespace warpglass::correlation
