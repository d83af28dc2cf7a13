#pragma once

#include "compute/core/simulation.h"

namespace warpglass::shallow_water {

inline const Quantity water_profile_plot{"profile", "Mid-row depth", "m"};

/// Throws InputError.
std::unique_ptr<Simulation> make_water_solver(Device& device, const Setup& setup);

}  // namespace warpglass::shallow_water
