// Walls: what the obstacles and the sides mean for each face and cell, in the form that the kernels read.
#pragma once

#include "compute/simulations/fluids/navier_stokes/kernels/projection_kernels.h"
#include "compute/simulations/fluids/navier_stokes/obstacles.h"

namespace warpglass::navier_stokes {

struct Walls {
  Walls() = default;
  /// `given` is what the sides would impose with no obstacle in the way. `level` is the projection's layout.
  Walls(Device& device, const FlowGrid& flow, const Obstacles& obstacles, std::vector<SideVelocity> given,
        GridLevel level);

  Buffer<float> damping;  ///< One for each face, laid out as the velocity is. See is_held().
  Buffer<SideVelocity> sides;
  Buffer<int> anchors;
  std::array<Buffer<int>, 2> force_faces;  ///< The faces of u and of v that feel an obstacle.

  Buffer<float> solid;  ///< See solid_at().
  int lattice_pitch = 0;
  Rectangle solid_cells;  ///< The columns and rows that hold all the obstacles.

  std::size_t fluid_cells = 0;
  bool is_closed = true;  ///< No fluid reaches an open side, so the pressure has no level of its own.
  /// The flow through fixed sides that had to be held back, because a closed region cannot gain or lose
  /// fluid. It is a fraction of all that flows through them.
  double blocked_fraction = 0;
};

}  // namespace warpglass::navier_stokes
