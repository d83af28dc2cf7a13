// The linear wave equation on a membrane, by the leapfrog scheme.
#pragma once

#include "compute/core/simulation.h"

namespace warpglass::wave {

const SimulationType& simulation_type();

}  // namespace warpglass::wave
