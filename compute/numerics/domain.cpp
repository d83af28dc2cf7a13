// Evaluates a scene's formulas at the cell centres, and checks that the values fit a float.
#include "compute/numerics/domain.h"

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/formula/evaluator.h"

namespace warpglass {
namespace {

double centre(Interval edges, std::size_t index, int count) {
  return edges.low + (static_cast<double>(index) + 0.5) * edges.width() / count;
}

std::vector<double> centres(Interval edges, int count) {
  std::vector<double> result(count);
  for (int i = 0; i < count; ++i) result[i] = centre(edges, i, count);
  return result;
}

}  // namespace

std::vector<double> Domain::centres_x() const { return centres(extent.x, cells.x); }
std::vector<double> Domain::centres_y() const { return centres(extent.y, cells.y); }

Size Domain::cell_at(Point point) const {
  const Point fraction = extent.fraction_of(point);
  return {std::min(static_cast<int>(fraction.x * cells.x), cells.x - 1),
          std::min(static_cast<int>(fraction.y * cells.y), cells.y - 1)};
}

std::vector<double> Domain::evaluate(const std::string& key, const FormulaText& formula,
                                     const Definitions& definitions, std::span<const double> bed) const {
  std::vector<std::string> variables{"x", "y"};
  std::vector<std::span<const double>> others;
  // The time is zero here, so an exact solution can serve as its own initial condition.
  const double start = 0;
  for (const auto& [name, values] : {std::pair("t", std::span(&start, 1)), std::pair("bed", bed)}) {
    if (values.empty() || definitions.defines(name)) continue;
    variables.emplace_back(name);
    others.push_back(values);
  }
  const Formula parsed =
      with_error_key(key, [&] { return Formula(formula.text, variables, definitions.over(extent)); });
  return evaluate_on_grid<double>(parsed, centres_x(), centres_y(), others);
}

void Domain::require(const char* key, double value, std::size_t index, Sign sign) const {
  // Fields are float32, and values may grow many times over during a run, so leave a wide margin.
  const bool fits = std::abs(value) < 1e33;
  if (fits && (sign == Sign::any || value > 1e-33)) return;
  throw InputError(key, formatted("it is {:.6g} at x = {:.6g}, y = {:.6g}, but must be {}",
                                  std::isnan(value) ? NAN : value, centre(extent.x, index % cells.x, cells.x),
                                  centre(extent.y, index / cells.x, cells.y),
                                  fits ? "positive, and over 1e-33" : "finite, and under 1e33"));
}

}  // namespace warpglass
