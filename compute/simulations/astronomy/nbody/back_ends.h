#pragma once

#include "compute/simulations/astronomy/nbody/gravity.h"

namespace warpglass::nbody {

/// The paper's Figure 1: the time of a step by its tiled kernel, on CUDA, OpenCL and the CPU, for more and
/// more bodies.
class BackEndTimes {
 public:
  BackEndTimes(Device& own, std::size_t max_bodies);

  /// Times the next size on each back end, if a run that has come `share` of its way has reached it.
  void keep_up(double fraction, std::span<const Particle> particles, const BodySettings& settings);
  void report(Snapshot& snapshot) const;

 private:
  struct Lane {
    std::shared_ptr<Device> device;
    std::vector<double> seconds;  ///< NaN where a step would take too long to wait for.
  };

  [[nodiscard]] double ratio(Backend slower, Backend faster) const;

  std::vector<double> sizes_;
  std::vector<Lane> lanes_;
  std::size_t done_ = 0;
};

inline const Quantity step_time_plot{"step_time", "Measured time of a step", "s"};
inline const Quantity body_ratios_plot{"printed", "Printed and measured"};

}  // namespace warpglass::nbody
