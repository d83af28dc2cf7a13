#pragma once

#include "compute/core/simulation.h"

namespace warpglass::minimise {

const SimulationType& simulation_type();

}  // namespace warpglass::minimise
