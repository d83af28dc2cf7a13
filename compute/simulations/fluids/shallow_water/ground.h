#pragma once

#include "compute/formula/formula.h"
#include "compute/numerics/layout.h"
#include "compute/simulations/fluids/shallow_water/basin.h"

namespace warpglass::shallow_water {

/// The variables of place_formula, in their order.
enum WaterVariable : std::uint8_t { variable_x, variable_y, variable_t, variable_bed };

/// A formula of x, y, t and bed, less any that the scene defines itself. Throws InputError, blaming `key`.
Formula place_formula(const std::string& key, const std::string& text, const Definitions& definitions);

/// What the host keeps of a run's terrain, for the formulas that can change while it runs.
struct Ground {
  Ground(const Basin& basin, Grid layout, Boundaries sides);

  /// The formula at each cell's centre, row by row.
  [[nodiscard]] std::vector<double> evaluate(const Formula& formula, double time) const;
  /// Throws InputError, with the key and the place, unless the value of that cell is within the limits.
  void require(const char* key, double value, std::size_t cell, Interval limits) const;
  /// A plane of those values, one for each cell. Each ghost has that of the cell which it takes after.
  [[nodiscard]] std::vector<float> plane_of(std::span<const double> values) const;

  [[nodiscard]] std::size_t cell_number(ThreadIndex cell) const {
    return static_cast<std::size_t>(cell.y) * domain.cells.x + cell.x;
  }
  /// Null unless the terrain has a place.
  [[nodiscard]] std::shared_ptr<const Georeference> georeference() const {
    return definitions.region.value_or(Region{}).georeference;
  }
  [[nodiscard]] double cell_area() const { return domain.dx() * domain.dy(); }
  [[nodiscard]] double least_spacing() const { return std::min(domain.dx(), domain.dy()); }

  Domain domain;
  Grid grid;
  Boundaries boundaries;
  Definitions definitions;
  double datum;
  std::vector<float> first_bed;  ///< As heights. NaN where there is no data.
};

}  // namespace warpglass::shallow_water
