#pragma once

#include "compute/core/simulation.h"

namespace warpglass::microlensing {

/// Each edits the scene, so what it does is saved, undone and keyframed like any parameter.
std::vector<Tool> lens_tools();

}  // namespace warpglass::microlensing
