// The velocity with which a flow begins, on its faces and along its sides.
#pragma once

#include "compute/simulations/fluids/navier_stokes/walls.h"

namespace warpglass::navier_stokes {

/// Its speeds are in units of `typical_speed`.
struct InitialFlow {
  /// `driven_speed` is the greatest that a lid, a jet or a force will bring. Throws InputError.
  InitialFlow(const FlowGrid& flow, const FlowSettings& settings, const Definitions& definitions,
              const Obstacles& obstacles, double driven_speed);

  double typical_speed = 0;
  std::vector<float> velocity;
  std::vector<SideVelocity> sides;
};

}  // namespace warpglass::navier_stokes
