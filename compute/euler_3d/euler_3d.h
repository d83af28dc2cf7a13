#pragma once

#include "compute/core/simulation.h"

namespace warpglass {

const SimulationType& euler_3d();

}  // namespace warpglass
