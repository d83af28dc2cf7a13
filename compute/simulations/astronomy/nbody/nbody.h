#pragma once

#include "compute/core/simulation.h"

namespace warpglass::nbody {

const SimulationType& simulation_type();

}  // namespace warpglass::nbody
