// The entry points of cpu_loops.h in each precision, so that the host code need not know the type of a body.
#pragma once

#include <cstddef>

namespace warpglass::nbody {

/// The arrays hold one precision's bodies, padded to whole tiles.
struct CpuLoops {
  using Sum = void (*)(int count, double softening2, const std::byte* bodies, std::byte* totals);

  Sum plain;
  Sum vectorised;
  Sum potentials;
  void (*kick_and_drift)(int count, double kick_dt, double drift_dt, const std::byte* accelerations,
                         std::byte* velocities, std::byte* bodies);
};

extern const CpuLoops single_loops;
extern const CpuLoops double_single_loops;
extern const CpuLoops double_loops;

}  // namespace warpglass::nbody
