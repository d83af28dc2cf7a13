// Decides which open sides of a gas must act as fixed ones.
//
// An open side repeats its last cell, which lets any wave out and lets a shock run along it. But it holds no
// pressure: beside an obstacle, or under gravity, the flow there feeds on itself and runs away. In such a run
// the gas beyond a calm open side keeps its initial state, and the flux chooses what enters.
#pragma once

#include <array>
#include <span>

#include "compute/simulations/fluids/euler/kernels/grid_3d_kernels.h"

namespace warpglass::euler {

class OpenSides {
 public:
  /// The kinds of the low and the high side along x, y and z. Gravity pulls along z, and 2D has no y.
  using Kinds = std::array<int, 6>;

  OpenSides() = default;
  /// `planes` is the initial state.
  OpenSides(Grid3D grid, Gas gas, Kinds kinds, std::span<const float> planes);

  /// The kinds to run with: an open side that must hold its state is a fixed one.
  [[nodiscard]] Kinds kinds(bool has_obstacles, bool has_gravity) const;

 private:
  /// A side is calm if the gas along it starts with one velocity and one pressure. Under gravity, each height
  /// has its own pressure.
  struct Calm {
    bool as_a_whole = true;
    bool at_each_height = true;
  };
  static Calm calm_of(Grid3D grid, Gas gas, int side, std::span<const float> planes);

  Kinds kinds_{};
  std::array<Calm, 6> calm_;
};

}  // namespace warpglass::euler
