#pragma once

#include "compute/core/simulation.h"

namespace warpglass::shallow_water {

const SimulationType& simulation_type();

}  // namespace warpglass::shallow_water
