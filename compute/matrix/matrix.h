#pragma once

#include "compute/core/simulation.h"

namespace warpglass {

const SimulationType& matrix();

}  // namespace warpglass
