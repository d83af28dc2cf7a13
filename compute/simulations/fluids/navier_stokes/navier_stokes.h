// Incompressible flow in 2D: the Navier–Stokes equations on a staggered grid, with a multigrid projection.
#pragma once

#include "compute/core/simulation.h"

namespace warpglass::navier_stokes {

const SimulationType& simulation_type();

}  // namespace warpglass::navier_stokes
