// Statistics of galaxies: correlation functions, shear, triangles, matches and nearest neighbours.
#pragma once

#include "compute/core/simulation.h"

namespace warpglass::correlation {

const SimulationType& simulation_type();

}  // namespace warpglass::correlation
