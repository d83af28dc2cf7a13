// The settings of a 3D gas.
#pragma once

#include "compute/simulations/fluids/euler/settings.h"

namespace warpglass::euler_3d {

using namespace euler;  // The gas, its schemes and its sides are those of 2D.

struct Gas3DSettings : BoxSettings, MethodSettings, GasProperties {
  Gas3DSettings() { cfl = 0.3; }

  Size3 cells{48, 48, 48};
  Interval z{0, 1};
  Boundary back = Boundary::wall;
  Boundary front = Boundary::wall;
  FormulaText w{"0"};
};

const ParameterTable<Gas3DSettings>& gas_3d_parameters();

}  // namespace warpglass::euler_3d
