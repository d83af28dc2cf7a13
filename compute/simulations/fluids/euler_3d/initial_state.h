// Builds the initial state of a 3D gas from a scene's formulas.
#pragma once

#include "compute/simulations/fluids/euler/units.h"
#include "compute/simulations/fluids/euler_3d/gas_3d_kernels.h"
#include "compute/simulations/fluids/euler_3d/settings.h"

namespace warpglass::euler_3d {

/// The planes of a 3D gas, evaluated in double on the host. Each ghost cell starts as a copy of the nearest
/// cell.
struct InitialState {
  /// Throws InputError. `device` is only asked whether the grid will fit.
  InitialState(const Device& device, const Gas3DSettings& settings, const Definitions& definitions);

  Grid3D grid{};
  std::vector<float> planes;
  GasUnits units;  ///< The units of `grid` and `planes`.
  bool has_obstacles = false;

 private:
  void change_units(const GasUnits& suitable);
};

}  // namespace warpglass::euler_3d
