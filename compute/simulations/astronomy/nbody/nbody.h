// N-body gravity by direct summation, after Fluke, Barnes, Barsdell and Hassan (2011).
#pragma once

#include "compute/core/simulation.h"

namespace warpglass::nbody {

const SimulationType& simulation_type();

}  // namespace warpglass::nbody
