#pragma once

#include "compute/core/simulation.h"

namespace warpglass {

/// Times a simulation's work by the device's own clock.
class KernelMeter {
 public:
  /// Simulation::advance, timed.
  void advance(Device& device, Simulation& simulation, const Goal& goal);

  /// Scales what has been measured so far, so that newer batches count for more.
  void fade(double kept);

  [[nodiscard]] Seconds time() const { return time_; }
  [[nodiscard]] Seconds time_per_step() const { return steps_ > 0 ? time_ / steps_ : Seconds(0); }
  [[nodiscard]] double work_per_second() const { return time_.count() > 0 ? work_ / time_.count() : 0; }

 private:
  Seconds time_{0};
  double steps_ = 0;
  double work_ = 0;
};

}  // namespace warpglass
