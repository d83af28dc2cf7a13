// Image registration: finds the transform that brings one picture into line with another.
#pragma once

#include "compute/core/simulation.h"

namespace warpglass::registration {

const SimulationType& simulation_type();

}  // namespace warpglass::registration
