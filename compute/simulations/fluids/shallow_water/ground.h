// The grid and the initial bed on the host, where rain, friction and sources are evaluated.
#pragma once

#include "compute/formula/formula.h"
#include "compute/numerics/layout.h"
#include "compute/simulations/fluids/shallow_water/initial_state.h"

namespace warpglass::shallow_water {

/// The variables of water_formula, in their order.
enum WaterVariable : std::uint8_t { variable_x, variable_y, variable_t, variable_bed };

/// Parses a formula of x, y, t and bed. A name that the scene defines keeps the scene's meaning. Throws
/// InputError, blaming `key`.
Formula water_formula(const std::string& key, const std::string& text, const Definitions& definitions);

/// What the host keeps of a run's terrain, for the formulas that can change while it runs.
struct Ground {
  Ground(const InitialState& initial, Grid layout, Boundaries sides);

  /// The formula at each cell's centre, row by row.
  [[nodiscard]] std::vector<double> evaluate(const Formula& formula, double time) const;
  /// Throws InputError, naming the key and the cell's position, unless the value is within the limits.
  void require(const char* key, double value, std::size_t cell, Interval limits) const;
  /// Lays out a value for each cell as a plane. Each ghost cell gets the value of the cell that it copies.
  [[nodiscard]] std::vector<float> plane_of(std::span<const double> values) const;

  [[nodiscard]] std::size_t cell_number(ThreadIndex cell) const {
    return static_cast<std::size_t>(cell.y) * domain.cells.x + cell.x;
  }
  /// Null unless the terrain is georeferenced.
  [[nodiscard]] std::shared_ptr<const Georeference> georeference() const {
    return definitions.region.value_or(Region{}).georeference;
  }
  [[nodiscard]] double cell_area() const { return domain.dx() * domain.dy(); }
  [[nodiscard]] double min_spacing() const { return std::min(domain.dx(), domain.dy()); }

  Domain domain;
  Grid grid;
  Boundaries boundaries;
  Definitions definitions;
  double datum;
  /// True heights, with no datum subtracted. NaN where there is no data.
  std::vector<float> initial_bed;
};

}  // namespace warpglass::shallow_water
