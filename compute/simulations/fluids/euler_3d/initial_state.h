#pragma once

#include "compute/simulations/fluids/euler/units.h"
#include "compute/simulations/fluids/euler_3d/block_kernels.h"
#include "compute/simulations/fluids/euler_3d/settings.h"

namespace warpglass::euler_3d {

/// A 3D run's planes, evaluated in double on the host. Ghosts start as their nearest cell.
struct InitialState {
  /// Throws InputError. `device` is only asked whether the grid will fit.
  InitialState(const Device& device, const BlockSettings& settings, const Definitions& definitions);

  Block block{};
  std::vector<float> planes;
  GasUnits units;  ///< Of the block and the planes.
  bool has_obstacles = false;

 private:
  void change_units(const GasUnits& suitable);
};

}  // namespace warpglass::euler_3d
