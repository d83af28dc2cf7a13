#pragma once

#include "compute/core/simulation.h"

namespace warpglass::heat {

const SimulationType& simulation_type();

}  // namespace warpglass::heat
