// Marine acoustics: the transmission loss from a point source in a section of ocean, by ray tracing.
#pragma once

#include "compute/core/simulation.h"

namespace warpglass::acoustics {

const SimulationType& simulation_type();

}  // namespace warpglass::acoustics
