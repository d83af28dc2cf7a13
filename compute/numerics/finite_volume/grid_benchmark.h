// What the finite-volume solvers tell `warpglass bench` and the profiler about their cost.
#pragma once

#include "compute/core/kernel_profile.h"
#include "compute/core/simulation.h"

namespace warpglass {

/// A benchmark of whole steps on a square grid. The result is right if the state has changed, and its mass
/// has grown by `inflow` for each unit of time.
Benchmark grid_benchmark(std::string name, double bytes_per_cell_step, const Values& parameters,
                         double inflow);

/// What one stage costs for one cell.
struct StageCost {
  double bytes_read = 0;
  double bytes_written = 0;
  // The tuned kernel's floating-point operations, with each kind of reconstruction.
  double second_order = 0;
  double cweno = 0;
  double weno5 = 0;
};

/// The cost of a whole step for one cell, with the scheme that `values` chooses.
KernelProfile grid_kernel_profile(const Values& values, StageCost cost);

}  // namespace warpglass
