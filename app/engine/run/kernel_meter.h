// Times a simulation's work by the device's own clock, for the status line, summaries and benchmarks.
#pragma once

#include "compute/core/simulation.h"

namespace warpglass {

class KernelMeter {
 public:
  /// Calls Simulation::advance, and adds its time, steps and work to the totals.
  void advance(Device& device, Simulation& simulation, const Goal& goal) {
    const Progress before = simulation.progress();
    if (device.info().partners.empty()) {
      time_ += device.time([&] { simulation.advance(goal); });
    } else {
      // Only the host's clock sees all of a group's work, and outlasts a member that fails.
      const auto start = std::chrono::steady_clock::now();
      simulation.advance(goal);
      time_ += std::chrono::steady_clock::now() - start;
    }
    const Progress after = simulation.progress();
    steps_ += static_cast<double>(after.steps - before.steps);
    work_ += after.work - before.work;
  }

  /// Scales what has been measured so far, so that newer batches count for more.
  void fade(double kept) {
    time_ *= kept;
    steps_ *= kept;
    work_ *= kept;
  }

  [[nodiscard]] Seconds time() const { return time_; }
  [[nodiscard]] Seconds time_per_step() const { return steps_ > 0 ? time_ / steps_ : Seconds(0); }
  [[nodiscard]] double work_per_second() const { return time_.count() > 0 ? work_ / time_.count() : 0; }

 private:
  Seconds time_{0};
  double steps_ = 0;
  double work_ = 0;
};

}  // namespace warpglass
