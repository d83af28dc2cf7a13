// A magnification map that is computed a batch of rays at a time, and can be shown at any stage.
#pragma once

#include "compute/core/sharing/work_queue.h"
#include "compute/simulations/astronomy/microlensing/lens/star_field.h"
#include "compute/simulations/astronomy/microlensing/shooting/shooter.h"

namespace warpglass::microlensing {

/// The map of one set of stars, from its first ray to its last. A copy continues as the original would, so it
/// serves as a checkpoint.
class ProgressiveMap {
 public:
  /// Unless it is given `sharing`, it uses none of the device's partners.
  ProgressiveMap(Device& device, const LensSettings& settings, Stars stars, double time,
                 std::optional<SharingSettings> sharing = {});

  /// Shoots one batch, towards the goal of `fraction` of all rays. `seconds_per_pair` is the speed that the
  /// previous batch measured, or zero at first. It is updated.
  void advance(double fraction, Seconds budget, Kernels kernels, double& seconds_per_pair);

  [[nodiscard]] double fraction() const { return fraction_; }
  [[nodiscard]] bool is_complete() const { return fraction_ == 1; }
  [[nodiscard]] std::int64_t passes_done() const { return queue_ ? queue_->units_done() : 0; }
  /// Null before the first batch.
  [[nodiscard]] const WorkQueue* queue() const { return queue_ ? &*queue_ : nullptr; }
  [[nodiscard]] double rays_shot() const { return rays_shot_; }
  [[nodiscard]] Point min_half_sides() const { return settings_.min_half_sides; }
  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] const Stars& stars() const { return stars_; }
  [[nodiscard]] std::size_t bytes() const { return counts_.bytes(); }

  /// An unfinished map has coarser pixels, since fine ones would be noise. It sharpens as rays arrive.
  [[nodiscard]] Field map() const;

 private:
  LensSettings settings_;
  Stars stars_;
  double time_;
  RayCounts counts_;
  std::shared_ptr<Shooter> shooter_;  ///< Exists only from the first batch to the last.
  std::optional<SharingSettings> sharing_;
  std::optional<WorkQueue> queue_;  ///< Its units are the shooter's passes.
  double fraction_ = 0;
  double rays_shot_ = 0;
};

}  // namespace warpglass::microlensing
