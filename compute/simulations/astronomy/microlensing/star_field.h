#pragma once

#include "compute/simulations/astronomy/microlensing/lens_plane.h"

namespace warpglass::microlensing {

using Stars = std::shared_ptr<const std::vector<PointMass>>;

/// The stars at any time: random or listed ones, and then those that were added.
class StarField {
 public:
  /// Throws InputError. `device` is only asked whether the stars will fit.
  StarField(const Device& device, const LensSettings& settings, const Definitions& definitions);

  /// Throws InputError unless that many random stars will fit.
  static void require_room(const Device& device, double count);

  [[nodiscard]] Stars at(double time) const;
  /// The settings, with a shooting rectangle that holds the light of those of `stars` that are not random.
  [[nodiscard]] LensSettings fitted(LensSettings settings, std::span<const PointMass> stars) const;
  [[nodiscard]] const std::vector<InputReport>& inputs() const { return inputs_; }
  [[nodiscard]] bool is_random() const { return is_random_; }
  /// Those before the added ones.
  [[nodiscard]] std::size_t own_count() const { return own_.size(); }

 private:
  void scatter(const Device& device, const LensSettings& settings);

  std::vector<InputReport> inputs_;
  bool is_random_;
  Interval rim_;  ///< The radii between which moving stars fade out.
  std::vector<PointMass> own_;
  std::vector<Point> velocities_;  ///< Empty if nothing moves.
  std::vector<std::pair<std::size_t, Point>> shifts_;
  std::vector<PointMass> added_;
};

}  // namespace warpglass::microlensing
