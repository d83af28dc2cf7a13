// Mesh simplification: removes vertices in parallel, while the result stays within a tolerance of the
// original.
#pragma once

#include "compute/core/simulation.h"

namespace warpglass::simplify {

const SimulationType& simulation_type();

}  // namespace warpglass::simplify
