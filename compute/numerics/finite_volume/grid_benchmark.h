#pragma once

#include "compute/core/simulation.h"

namespace warpglass {

/// Whole steps on a square grid. The run is right if the state has moved, and its mass has grown by
/// `inflow` for each unit of time.
Benchmark grid_benchmark(std::string name, double bytes_per_cell_step, const Values& parameters,
                         double inflow);

}  // namespace warpglass
