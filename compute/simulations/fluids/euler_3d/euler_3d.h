// Gas dynamics in 3D: the Euler equations in a box.
#pragma once

#include "compute/core/simulation.h"

namespace warpglass::euler_3d {

const SimulationType& simulation_type();

}  // namespace warpglass::euler_3d
