// Matrix multiplication: a ladder of kernels, and a product that is larger than the device's memory.
#pragma once

#include "compute/core/simulation.h"

namespace warpglass::matrix {

const SimulationType& simulation_type();

}  // namespace warpglass::matrix
