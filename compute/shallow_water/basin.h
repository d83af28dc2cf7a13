#pragma once

#include "compute/finite_volume/domain.h"
#include "compute/shallow_water/settings.h"

namespace warpglass {

struct Gauge {
  Point place;
  std::string name;  ///< Its number, unless it was given one.
};

/// A run's inputs, read, checked and evaluated in double on the host.
struct Basin {
  /// Throws InputError. `device` is only asked whether the grid will fit.
  Basin(const Device& device, const WaterSettings& settings, Definitions of_scene);

  Domain domain;
  Definitions definitions;  ///< The scene's, with the domain as their region.
  std::vector<double> bed;  ///< NaN where the terrain has no data.
  std::vector<double> depth;
  std::vector<double> u;
  std::vector<double> v;
  std::vector<Point> wave;  ///< Time and level. Empty unless a boundary uses it.
  std::vector<Gauge> gauges;
  std::vector<std::vector<double>> measured;  ///< Rows of a time, and a level for each gauge.
  std::vector<std::string> notes;

  /// Subtracted from all heights before they become floats. At 1000 m a float's step is 0.06 mm, which
  /// would drown thin water in rounding.
  double datum = 0;
  double depth_scale = 0;  ///< The greatest depth at the start.
  double wave_height = 0;  ///< About how far the initial state is from rest.
  Interval heights;        ///< From the lowest bed to the highest land or water.

 private:
  void lay_bed(const Device& device, const WaterSettings& settings);
  void fill(const WaterSettings& settings);
  void measure_waves(double gravity);
  void read_wave(const WaterSettings& settings);
  void read_measured(const WaterSettings& settings);
  void place_gauges(const WaterSettings& settings);
};

}  // namespace warpglass
