#pragma once

#include "compute/core/simulation.h"

namespace warpglass::advection {

const SimulationType& simulation_type();

}  // namespace warpglass::advection
