// Shallow water: floods, rivers and tsunamis over real terrain. Start reading at kernels/water_kernels.h for
// the physics, or at water_solver.cpp for the host's side of a step.
#pragma once

#include "compute/core/simulation.h"

namespace warpglass::shallow_water {

const SimulationType& simulation_type();

// The parts that simulation_type() is put together from.

inline const Quantity water_profile_plot{"profile", "Mid-row depth", "m"};

/// Throws InputError.
std::unique_ptr<Simulation> make_water_solver(Device& device, const Setup& setup);

/// The brushes come first, in the order of the BRUSH_ numbers. The tools that edit the scene follow.
std::vector<Tool> water_tools();

/// The text of a scene that floods a terrain file's low ground. Throws InputError.
std::string scene_for_terrain(const std::string& path, const Values& given);

}  // namespace warpglass::shallow_water
