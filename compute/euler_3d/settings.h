#pragma once

#include "compute/euler/settings.h"

namespace warpglass {

struct BlockSettings : BoxSettings, MethodSettings, GasProperties {
  BlockSettings() { cfl = 0.3; }

  Size3 cells{48, 48, 48};
  Interval z{0, 1};
  Boundary back = Boundary::wall;
  Boundary front = Boundary::wall;
  FormulaText w{"0"};
};

const ParameterTable<BlockSettings>& block_parameters();

}  // namespace warpglass
