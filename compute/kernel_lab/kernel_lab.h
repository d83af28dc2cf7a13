// The kernel lab: a simulation that compiles, traces, checks and times the user's own CUDA. docs/kernels.md
// is its manual, and docs/architecture.md says how its folders fit together.
#pragma once

#include "compute/core/simulation.h"

namespace warpglass::kernel_lab {

const SimulationType& simulation_type();

}  // namespace warpglass::kernel_lab
