// The tables that a run reads (its wave, its gauges and their measurements), and positions as users give
// them.
#pragma once

#include "compute/numerics/domain.h"
#include "compute/simulations/fluids/shallow_water/settings.h"

namespace warpglass::shallow_water {

/// Converts a position to the simulation's metres. It may be given in those, in the terrain's own
/// coordinates, or as longitude and latitude. Throws InputError if the latitude seems to come first.
Point to_simulation_position(Point given, const Georeference* terrain);
/// Completes a message about a position that is off the grid: "is outside the grid, which spans …".
std::string outside_text(Point given, const Region& region);

struct Gauge {
  Point position;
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
