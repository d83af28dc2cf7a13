// The settings of a shallow-water run. settings.cpp describes each.
#pragma once

#include "compute/io/terrain/terrain.h"
#include "compute/numerics/grid_settings.h"

namespace warpglass::shallow_water {

struct WaterSettings : GridSettings {
  WaterSettings() { scheme = Scheme::hancock; }

  [[nodiscard]] TerrainOptions terrain_options(double cells_that_fit) const;

  double gravity = 9.81;
  FormulaText manning{"0"};
  double drop_height = 0;
  FormulaText rain_mm_per_hour{"0"};
  Rows sources;
  Rows sections;
  bool skip_dry = true;
  bool well_balanced = true;
  double arrival_rise = 0;
  FormulaText inflow{"0"};
  FormulaText level{"0"};
  FormulaText bed{"0"};
  FormulaText surface{"0"};
  FormulaText u{"0"};
  FormulaText v{"0"};
  FileName terrain;
  double refine = 1;
  double terrain_cells = TerrainOptions().max_cells;
  TerrainOptions::Coordinates terrain_units = TerrainOptions::Coordinates::automatic;
  bool terrain_depths = false;
  Interval terrain_heights;
  double terrain_spacing = 1;
  std::string terrain_height_unit;
  std::string terrain_columns;
  std::string terrain_layer;
  FileName wave;
  std::string time_column;
  std::string level_column;
  std::string start_time;
  Rows gauges;
  std::string gauge_columns;
  FileName measured;
  std::string measured_columns;
};

const ParameterTable<WaterSettings>& water_parameters();

}  // namespace warpglass::shallow_water
