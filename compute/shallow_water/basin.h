#pragma once

#include "compute/finite_volume/domain.h"
#include "compute/shallow_water/settings.h"

namespace warpglass {

/// A run's inputs, read, checked and evaluated in double on the host.
struct Basin {
  /// Throws InputError. `device` is only asked whether the grid will fit.
  Basin(const Device& device, const WaterSettings& settings, const Definitions& definitions);

  Domain domain;
  std::vector<double> bed;  ///< NaN where the terrain has no data.
  std::vector<double> depth;
  std::vector<double> u;
  std::vector<double> v;
  std::vector<Point> wave;  ///< Time and level. Empty unless a boundary uses it.
  std::vector<Point> gauges;
  std::vector<std::vector<double>> measured;  ///< Rows of a time, and a level for each gauge.
  std::vector<std::string> notes;

  /// Subtracted from all heights before they become floats. At 1000 m a float's step is 0.06 mm, which
  /// would drown thin water in rounding.
  double datum = 0;
  double depth_scale = 0;   ///< The greatest depth at the start.
  double inflow_depth = 0;  ///< The greatest depth that the wave will stand at.
  Interval heights;         ///< From the lowest bed to the highest land or water.

 private:
  void lay_bed(const Device& device, const WaterSettings& settings, const Definitions& definitions);
  void fill(const WaterSettings& settings, const Definitions& definitions);
  void read_wave(const WaterSettings& settings);
  void read_measured(const WaterSettings& settings);
  void place_gauges(const WaterSettings& settings, const Definitions& definitions);
};

}  // namespace warpglass
