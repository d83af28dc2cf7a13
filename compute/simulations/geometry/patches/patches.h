// Where a bicubic Bézier patch meets itself, or another one.
#pragma once

#include "compute/core/simulation.h"

namespace warpglass::patches {

const SimulationType& simulation_type();

}  // namespace warpglass::patches
