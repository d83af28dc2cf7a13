// The list of all simulations, and their lookup by name.
#pragma once

#include "compute/core/simulation.h"

namespace warpglass {

/// Every simulation, in the order that the scene picker shows them.
std::span<const SimulationType* const> simulation_types();

/// Throws InputError, suggesting the nearest name, if there is none.
const SimulationType& find_simulation(std::string_view name);

}  // namespace warpglass
