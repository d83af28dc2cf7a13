#pragma once

#include "compute/simulations/astronomy/microlensing/shooter.h"
#include "compute/simulations/astronomy/microlensing/star_field.h"

namespace warpglass::microlensing {

/// One map of one set of stars, from its first ray to its last. A copy goes on as the original would.
class Exposure {
 public:
  Exposure(Device& device, const LensSettings& settings, Stars stars, double time);

  /// Shoots one batch towards `share` of the rays. `seconds_per_pair` is what the last batch took, or else
  /// zero.
  void advance(double fraction, Seconds budget, Kernels kernels, double& seconds_per_pair);

  [[nodiscard]] double fraction() const { return fraction_; }
  [[nodiscard]] bool is_complete() const { return fraction_ == 1; }
  [[nodiscard]] std::int64_t passes_done() const { return passes_done_; }
  [[nodiscard]] double rays_shot() const { return rays_shot_; }
  [[nodiscard]] Point least_half_sides() const { return settings_.least_half_sides; }
  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] const Stars& stars() const { return stars_; }
  [[nodiscard]] std::size_t bytes() const { return counts_.bytes(); }

  /// An unfinished map is coarse where it would otherwise be noise, and sharpens as rays arrive.
  [[nodiscard]] Field map() const;

 private:
  LensSettings settings_;
  Stars stars_;
  double time_;
  RayCounts counts_;
  std::shared_ptr<Shooter> shooter_;  ///< Only from the first batch to the last.
  std::int64_t passes_done_ = 0;
  double fraction_ = 0;
  double rays_shot_ = 0;
};

}  // namespace warpglass::microlensing
