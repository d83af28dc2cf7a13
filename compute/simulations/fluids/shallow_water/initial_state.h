// The bed and the water at the start of a run, in double precision on the host.
#pragma once

#include "compute/simulations/fluids/shallow_water/inputs.h"

namespace warpglass::shallow_water {

/// A run's inputs, read, checked and evaluated in double on the host.
struct InitialState {
  /// Throws InputError. `device` is only asked whether the grid will fit.
  InitialState(const Device& device, const WaterSettings& settings, Definitions of_scene);

  Domain domain;
  Definitions definitions;  ///< The scene's definitions, with the domain as their region.
  std::vector<double> bed;  ///< NaN where the terrain has no data.
  std::vector<double> depth;
  std::vector<double> u;
  std::vector<double> v;
  WaterTables tables;
  std::vector<InputReport> reports;
  std::vector<std::string> notes;

  /// This height is subtracted from all others before they become floats. At 1000 m, neighbouring floats are
  /// 0.06 mm apart, so thin water would be lost in rounding.
  double datum = 0;
  double depth_scale = 0;  ///< The greatest depth at the start.
  double wave_height = 0;  ///< About how far the initial state is from rest.
  Interval heights;        ///< From the lowest bed to the highest land or water.

 private:
  void load_bed(const Device& device, const WaterSettings& settings);
  void fill_with_water(const WaterSettings& settings);
  void measure_waves(double gravity);
};

}  // namespace warpglass::shallow_water
