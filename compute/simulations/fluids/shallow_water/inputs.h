// A run's tables: its wave, its gauges and their measurements; and places and times as users give them.
#pragma once

#include "compute/numerics/domain.h"
#include "compute/simulations/fluids/shallow_water/settings.h"

namespace warpglass::shallow_water {

/// In the simulation's metres. A place may also be given in the terrain's own coordinates, or as longitude
/// and latitude. Throws InputError if it is latitude and longitude, the wrong way round.
Point located(Point given, const Georeference* terrain);
/// The end of a sentence about a place that is not on the grid.
std::string outside_text(Point given, const Region& region);

struct Gauge {
  Point place;
  std::string name;  ///< Its number, unless it was given one.
};

struct WaterTables {
  WaterTables() = default;
  /// Sets the start of `definitions`, which must have their region. `bed` is NaN where there is no data.
  /// Throws InputError.
  WaterTables(const WaterSettings& settings, Definitions& definitions, const Domain& domain,
              std::span<const double> bed);

  std::vector<Point> wave;  ///< Time and level. Empty unless a boundary uses it.
  std::vector<Gauge> gauges;
  std::vector<std::vector<double>> measured;  ///< Rows of a time, and a level for each gauge.
  std::vector<InputReport> reports;
};

}  // namespace warpglass::shallow_water
