// The stars of the lens, and where they are at any time.
#pragma once

#include "compute/simulations/astronomy/microlensing/lens/lens_plane.h"

namespace warpglass::microlensing {

using Stars = std::shared_ptr<const std::vector<PointMass>>;

/// The field stars, which are random or listed, come first. Those that the user added follow.
class StarField {
 public:
  /// Throws InputError. `device` is only asked whether the stars will fit.
  StarField(const Device& device, const LensSettings& settings, const Definitions& definitions);

  /// Throws InputError unless that many random stars will fit.
  static void require_room(const Device& device, double count);

  [[nodiscard]] Stars at(double time) const;
  /// Returns the settings with a shooting rectangle that holds the light of the listed and added `stars`.
  [[nodiscard]] LensSettings fit_rectangle(LensSettings settings, std::span<const PointMass> stars) const;
  [[nodiscard]] const std::vector<InputReport>& inputs() const { return inputs_; }
  [[nodiscard]] bool is_random() const { return is_random_; }
  [[nodiscard]] std::size_t field_star_count() const { return field_stars_.size(); }

 private:
  void generate_random_stars(const Device& device, const LensSettings& settings);

  std::vector<InputReport> inputs_;
  bool is_random_;
  Interval rim_;  ///< The radii between which moving stars fade out.
  std::vector<PointMass> field_stars_;
  std::vector<Point> velocities_;  ///< Empty if nothing moves.
  std::vector<std::pair<std::size_t, Point>> shifts_;
  std::vector<PointMass> added_;
};

}  // namespace warpglass::microlensing
