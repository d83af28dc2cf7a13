#pragma once

#include <cstddef>

namespace warpglass::nbody {

/// The CPU's loops over one precision's bodies, which are padded to whole tiles.
struct CpuPulls {
  using Sum = void (*)(int count, double softening_squared, const std::byte* bodies, std::byte* totals);

  Sum plain;
  Sum in_vectors;
  Sum potentials;
  void (*kick_and_drift)(int count, double kick_time, double drift_time, const std::byte* pulls,
                         std::byte* velocities, std::byte* bodies);
};

extern const CpuPulls single_pulls;
extern const CpuPulls double_single_pulls;
extern const CpuPulls double_pulls;

}  // namespace warpglass::nbody
