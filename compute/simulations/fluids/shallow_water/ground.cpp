#include "compute/simulations/fluids/shallow_water/ground.h"

#include "compute/base/format.h"
#include "compute/formula/evaluator.h"

namespace warpglass::shallow_water {

Formula place_formula(const std::string& key, const std::string& text, const Definitions& definitions) {
  std::vector<std::string> variables{"x", "y", "t", "bed"};
  std::ranges::replace_if(variables, [&](const std::string& name) { return definitions.defines(name); }, "x");
  return blaming(key, [&] { return Formula(text, variables, definitions); });
}

Ground::Ground(const Basin& basin, Grid layout, Boundaries sides)
    : domain(basin.domain),
      grid(layout),
      boundaries(sides),
      definitions(basin.definitions),
      datum(basin.datum),
      first_bed(basin.bed.begin(), basin.bed.end()) {}

std::vector<double> Ground::evaluate(const Formula& formula, double time) const {
  const std::vector<double> bed(first_bed.begin(),
                                formula.depends_on(variable_bed) ? first_bed.end() : first_bed.begin() + 1);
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
  std::vector<float> plane(grid.plane);
  for (int y = -REACH; y < grid.rows + REACH; ++y) {
    const int row = source_of(y, grid.rows, SIDE_BOTTOM);
    for (int x = -REACH; x < grid.columns + REACH; ++x)
      plane[cell_index(grid, x, y)] =
          static_cast<float>(values[cell_number({source_of(x, grid.columns, SIDE_LEFT), row})]);
  }
  return plane;
}

}  // namespace warpglass::shallow_water
