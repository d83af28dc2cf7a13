#pragma once

#include "compute/core/simulation.h"

namespace warpglass {

std::vector<Tool> landscape_tools();

}  // namespace warpglass
