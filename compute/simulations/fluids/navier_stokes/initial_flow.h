// The velocity with which a flow begins, on its faces and along its sides.
#pragma once

#include "compute/simulations/fluids/navier_stokes/walls.h"

namespace warpglass::navier_stokes {

struct GivenSides {
  std::vector<SideVelocity> velocities;  ///< A row as long as the longest side, for each.
  double speed = 0;  ///< The greatest with which a side drags the fluid along, in the scene's units.
};

/// Its velocities are in units of `typical_speed`.
struct InitialFlow {
  /// `driven_speed` is the greatest that a lid, a jet or a force will bring. Throws InputError.
  InitialFlow(const FlowGrid& flow, const FlowSettings& settings, const Definitions& definitions,
              const Obstacles& obstacles, double driven_speed);

  double typical_speed = 0;
  std::vector<float> velocity;
  GivenSides sides;
};

}  // namespace warpglass::navier_stokes
