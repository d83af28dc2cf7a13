#pragma once

#include "compute/core/simulation.h"

namespace warpglass::shallow_water {

/// First the brushes, in the order of brush_water's numbers; and then the tools that edit the scene.
std::vector<Tool> water_tools();

}  // namespace warpglass::shallow_water
