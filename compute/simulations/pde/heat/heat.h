// The heat equation on a plate, by forward Euler steps of a five-point stencil.
#pragma once

#include "compute/core/simulation.h"

namespace warpglass::heat {

const SimulationType& simulation_type();

}  // namespace warpglass::heat
