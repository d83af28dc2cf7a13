#pragma once

#include "compute/finite_volume/grid_settings.h"

namespace warpglass {

struct WaterSettings : GridSettings {
  WaterSettings() { cfl = 0.25; }

  double gravity = 9.81;
  double manning = 0;
  double drop_height = 0;
  FormulaText bed{"0"};
  FormulaText surface{"0"};
  FormulaText u{"0"};
  FormulaText v{"0"};
  FileName terrain;
  double refine = 1;
  FileName wave;
  Rows gauges;
};

const ParameterTable<WaterSettings>& water_parameters();

}  // namespace warpglass
