// The two-point angular correlation function of galaxies, by counting pairs.
#pragma once

#include "compute/core/simulation.h"

namespace warpglass::correlation {

const SimulationType& simulation_type();

}  // namespace warpglass::correlation
