#include "compute/minimise/problem.h"

#include <format>

#include "compute/core/error.h"
#include "compute/core/text.h"
#include "compute/device/cpu/loops.h"
#include "compute/io/table_reader.h"
#include "compute/minimise/sampler.h"

namespace warpglass {
namespace {

std::shared_ptr<const Data> data_for(const SearchSettings& settings, std::span<const Axis> axes,
                                     const Definitions& definitions) {
  if (!trimmed(settings.model.text).empty())
    return std::make_shared<const Data>(read_data(settings, axes, definitions));
  if (settings.data.source != Value::List{} && settings.data.source != "")
    throw InputError("model", "there are data, but no model to fit to them");
  return nullptr;
}

/// A grid with no position of its own spans the bounds of the first two axes.
Definitions over_bounds(const Problem& problem, const Definitions& definitions) {
  if (problem.data || problem.dimension() < 2) return definitions;
  const auto span = [](const Axis& axis) {
    return Interval{axis.coordinate_at(axis.bounds.low), axis.coordinate_at(axis.bounds.high)};
  };
  return definitions.over({span(problem.axes[0]), span(problem.axes[1])});
}

Formula formula_for(const SearchSettings& settings, const Problem& problem, const Definitions& definitions) {
  const std::vector<std::string> variables = variables_of(problem.axes, problem.data.get());
  const std::string key = problem.data ? "model" : "function";
  try {
    return blaming(key, [&] {
      return Formula(problem.data ? settings.model.text : settings.function.text, variables,
                     over_bounds(problem, definitions));
    });
  } catch (const InputError& error) {
    std::optional<FormulaFault> fault = error.fault();
    if (!fault || !fault->is_unknown_name || problem.data || !settings.names.empty()) throw;
    const std::string name = fault->formula.substr(fault->start, fault->length);
    const auto axis = std::ranges::find(usual_axis_names, name) - usual_axis_names.begin();
    if (axis == most_dimensions) throw;
    fault->cause = std::format("unknown name '{}': it needs {} rows of bounds, and there are {}", name,
                               axis + 1, problem.dimension());
    fault->is_unknown_name = false;
    throw InputError(error.key(), std::format("column {}: {}", fault->start + 1, fault->cause), fault);
  }
}

}  // namespace

Problem::Problem(const SearchSettings& settings, const Definitions& definitions)
    : axes(read_axes(settings, definitions)),
      data(data_for(settings, axes, definitions)),
      formula(formula_for(settings, *this, definitions)) {
  if (const std::string_view mask = trimmed(settings.valid.text); !mask.empty() && mask != "1")
    valid = blaming(
        "valid", [&] { return Formula(mask, variables_of(axes, nullptr), over_bounds(*this, definitions)); });
  for (const Constant& constant : definitions.constants)
    constants.push_back(static_cast<float>(constant.value));
}

double Problem::work_of_node() const {
  const auto work_of = [](const Formula& each) { return static_cast<double>(each.nodes().size()) / 8; };
  return (1 + work_of(formula)) * static_cast<double>(data ? data->size() : 1) +
         (valid ? work_of(*valid) : 0);
}

Problem Problem::reordered(std::span<const int> order) const {
  Problem result = *this;
  std::vector<int> numbers(order.size());
  for (int axis = 0; axis < dimension(); ++axis) {
    result.axes[axis] = axes[order[axis]];
    numbers[order[axis]] = axis;
  }
  result.formula = formula.renumbered(numbers);
  if (valid) result.valid = valid->renumbered(numbers);
  return result;
}

Sample Problem::sample(const Coordinates& point) const {
  const Coordinates coordinates = coordinates_at(point);
  if (valid && !(std::abs((*valid)(coordinates)) > 0)) return {point};
  const double value =
      data ? data->chi_squared(model_values(formula, coordinates, dimension(), *data)) : formula(coordinates);
  return {point, std::isfinite(value) ? value : unlimited};
}

void Problem::sample(std::span<Sample> samples) const {
  cpu::parallel_for(samples.size(), data ? 64 : 2048, [&](std::size_t begin, std::size_t end) {
    Sampler<double> sampler(*this);
    sample_with(sampler, samples.subspan(begin, end - begin));
  });
}

Coordinates Problem::coordinates_at(Coordinates places) const {
  for (int axis = 0; axis < dimension(); ++axis) places[axis] = axes[axis].coordinate_at(places[axis]);
  return places;
}

Coordinates Problem::places_of(Coordinates coordinates) const {
  for (int axis = 0; axis < most_dimensions; ++axis)
    coordinates[axis] = axis < dimension() ? axes[axis].place_of(coordinates[axis]) : 0;
  return coordinates;
}

Coordinates Problem::clamped(Coordinates point) const {
  for (int axis = 0; axis < dimension(); ++axis)
    point[axis] = std::clamp(point[axis], axes[axis].bounds.low, axes[axis].bounds.high);
  return point;
}

double Problem::distance(const Coordinates& a, const Coordinates& b) const {
  double largest = 0;
  for (int axis = 0; axis < dimension(); ++axis)
    largest = std::max(largest, std::abs(a[axis] - b[axis]) / axes[axis].bounds.width());
  return largest;
}

Coordinates read_point(const Rows& rows, int count, const Definitions& definitions) {
  const std::vector<std::vector<double>> numbers = read_rows(rows, {}, definitions).rows;
  if (numbers.size() != 1 || std::ssize(numbers.front()) != count)
    throw InputError(std::format("expected one row of {} numbers, one for each axis, as [[a, b, …]]", count));
  Coordinates point{};
  std::ranges::copy(numbers.front(), point.begin());
  return point;
}

}  // namespace warpglass
