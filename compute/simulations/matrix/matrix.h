#pragma once

#include "compute/core/simulation.h"

namespace warpglass::matrix {

const SimulationType& simulation_type();

}  // namespace warpglass::matrix
