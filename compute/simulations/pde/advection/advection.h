// Advection: a dye carried by a fixed velocity field, to compare the classic schemes and limiters.
#pragma once

#include "compute/core/simulation.h"

namespace warpglass::advection {

const SimulationType& simulation_type();

}  // namespace warpglass::advection
