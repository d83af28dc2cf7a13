#pragma once

#include "compute/simulations/fluids/euler/settings.h"

namespace warpglass::euler_3d {

using namespace euler;  // The gas, its schemes and its sides are those of 2D.

struct BlockSettings : BoxSettings, MethodSettings, GasProperties {
  BlockSettings() { cfl = 0.3; }

  Size3 cells{48, 48, 48};
  Interval z{0, 1};
  Boundary back = Boundary::wall;
  Boundary front = Boundary::wall;
  FormulaText w{"0"};
};

const ParameterTable<BlockSettings>& block_parameters();

}  // namespace warpglass::euler_3d
