// Algebraic surfaces, and other surfaces f(x, y, z) = 0, drawn by casting a ray through each pixel.
#pragma once

#include "compute/core/simulation.h"

namespace warpglass::algebraic {

const SimulationType& simulation_type();

}  // namespace warpglass::algebraic
