#pragma once

#include "compute/core/simulation.h"

namespace warpglass::minimise {

std::vector<Tool> landscape_tools();

}  // namespace warpglass::minimise
