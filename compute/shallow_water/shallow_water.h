#pragma once

#include "compute/core/simulation.h"

namespace warpglass {

const SimulationType& shallow_water();

}  // namespace warpglass
