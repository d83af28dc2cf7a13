// Evaluates formulas over the terrain, and lays the results out as planes with ghost cells.
#include "compute/simulations/fluids/shallow_water/ground.h"

#include "compute/base/format.h"
#include "compute/formula/evaluator.h"
#include "compute/numerics/finite_volume/minmod_kernels.h"

namespace warpglass::shallow_water {

Formula water_formula(const std::string& key, const std::string& text, const Definitions& definitions) {
  std::vector<std::string> variables{"x", "y", "t", "bed"};
  std::ranges::replace_if(variables, [&](const std::string& name) { return definitions.defines(name); }, "x");
  return with_error_key(key, [&] { return Formula(text, variables, definitions); });
}

Ground::Ground(const InitialState& initial, Grid layout, Boundaries sides)
    : domain(initial.domain),
      grid(layout),
      boundaries(sides),
      definitions(initial.definitions),
      datum(initial.datum),
      initial_bed(initial.bed.begin(), initial.bed.end()) {}

std::vector<double> Ground::evaluate(const Formula& formula, double time) const {
  const std::vector<double> bed(
      initial_bed.begin(), formula.depends_on(variable_bed) ? initial_bed.end() : initial_bed.begin() + 1);
  return evaluate_on_grid<double>(formula, domain.centres_x(), domain.centres_y(),
                                  std::array{std::span<const double>(&time, 1), std::span(bed)});
}

void Ground::require(const char* key, double value, std::size_t cell, Interval limits) const {
  if (limits.contains(value)) return;
  throw InputError(
      key,
      formatted("it is {:.6g} at x = {:.9g}, y = {:.9g}, but must be {}{}", std::isnan(value) ? NAN : value,
                domain.centres_x()[cell % domain.cells.x], domain.centres_y()[cell / domain.cells.x],
                limits.low > -unlimited ? formatted("from {:g} to {:g}", limits.low, limits.high) : "finite",
                std::isnan(value) && !definitions.files.empty()
                    ? ". A grid may have no data there; max(grid, 0) fills such gaps"
                    : ""));
}

std::vector<float> Ground::plane_of(std::span<const double> values) const {
  const auto source_of = [this](int index, int count, int low_side) {
    if (index < 0) return source_of_ghost(std::span(boundaries.kind)[low_side], -1 - index, count);
    return index < count
               ? index
               : count - 1 - source_of_ghost(std::span(boundaries.kind)[low_side + 1], index - count, count);
  };
  std::vector<float> plane(grid.plane_size);
  for (int y = -STENCIL_RADIUS; y < grid.rows + STENCIL_RADIUS; ++y) {
    const int row = source_of(y, grid.rows, SIDE_BOTTOM);
    for (int x = -STENCIL_RADIUS; x < grid.columns + STENCIL_RADIUS; ++x)
      plane[cell_index(grid, x, y)] =
          static_cast<float>(values[cell_number({source_of(x, grid.columns, SIDE_LEFT), row})]);
  }
  return plane;
}

}  // namespace warpglass::shallow_water
