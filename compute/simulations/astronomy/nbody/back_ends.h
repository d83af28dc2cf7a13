// The study that reproduces Figure 1 of Fluke and others (2011).
#pragma once

#include "compute/simulations/astronomy/nbody/gravity.h"

namespace warpglass::nbody {

/// Measures the time of a step by the tiled kernel on CUDA, OpenCL and the CPU, for more and more bodies.
class BackEndTimes {
 public:
  BackEndTimes(Device& own, std::size_t max_bodies);

  /// Times the sizes that are due once `fraction` of the run is done, so that the plot grows as the run goes
  /// on.
  void time_due_sizes(double fraction, std::span<const Particle> particles, const BodySettings& settings);
  void report(Snapshot& snapshot) const;

 private:
  struct Series {
    std::shared_ptr<Device> device;
    std::vector<double> seconds;  ///< NaN where a step would take too long to wait for.
  };

  [[nodiscard]] double ratio(Backend slower, Backend faster) const;

  std::vector<double> sizes_;
  std::vector<Series> series_;
  std::size_t done_ = 0;
};

inline const Quantity step_time_plot{"step_time", "Measured time of a step", "s"};
inline const Quantity body_ratios_plot{"printed", "Printed and measured"};

}  // namespace warpglass::nbody
