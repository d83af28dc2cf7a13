#pragma once

#include "compute/finite_volume/grid_settings.h"

namespace warpglass {

struct GasSettings : GridSettings {
  double gamma = 1.4;
  double gravity = 0;
  FormulaText density{"1"};
  FormulaText pressure{"1"};
  FormulaText u{"0"};
  FormulaText v{"0"};
  bool shock_tube = false;
};

const ParameterTable<GasSettings>& gas_parameters();

}  // namespace warpglass
