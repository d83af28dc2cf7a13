// Gas dynamics in 2D: the Euler equations of an ideal gas, by finite volumes.
#pragma once

#include "compute/core/simulation.h"

namespace warpglass::euler {

const SimulationType& simulation_type();

}  // namespace warpglass::euler
