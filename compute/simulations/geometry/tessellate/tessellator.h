// Reads the model that a set-up names, and starts a run that tessellates it for each new view.
#pragma once

#include "compute/core/simulation.h"

namespace warpglass::tessellate {

/// Throws InputError.
std::unique_ptr<Simulation> create_tessellator(Device& device, const Setup& setup);

}  // namespace warpglass::tessellate
