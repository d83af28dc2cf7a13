#pragma once

#include "compute/core/simulation.h"

namespace warpglass::euler {

const SimulationType& simulation_type();

}  // namespace warpglass::euler
