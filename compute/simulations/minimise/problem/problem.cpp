// Builds a Problem from a scene's settings, and checks whether float32 is precise enough for it.
#include "compute/simulations/minimise/problem/problem.h"

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/device/cpu/loops.h"
#include "compute/device/random_kernels.h"
#include "compute/io/table/table.h"
#include "compute/simulations/minimise/problem/sampler.h"

namespace warpglass::minimise {
namespace {

std::shared_ptr<const FitData> data_for(const SearchSettings& settings, std::span<const Axis> axes,
                                        const Definitions& definitions) {
  if (!trimmed(settings.model.text).empty())
    return std::make_shared<const FitData>(read_data(settings, axes, definitions));
  if (settings.data.source != Value::List{} && settings.data.source != "")
    throw InputError("model", "there are data, but no model to fit to them");
  return nullptr;
}

/// A [grids] file with no position of its own is stretched over the bounds of the first two axes.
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
    return with_error_key(key, [&] {
      return Formula(problem.data ? settings.model.text : settings.function.text, variables,
                     over_bounds(problem, definitions));
    });
  } catch (const InputError& error) {
    std::optional<FormulaFault> fault = error.fault();
    if (!fault || !fault->is_unknown_name || problem.data || !settings.names.empty()) throw;
    const std::string name = fault->formula.substr(fault->start, fault->length);
    const auto axis = std::ranges::find(usual_axis_names, name) - usual_axis_names.begin();
    if (axis == max_dimensions) throw;
    fault->cause = formatted("unknown name '{}': it needs {} rows of bounds, and there are {}", name,
                             axis + 1, problem.dimension());
    fault->is_unknown_name = false;
    throw InputError(error.key(), formatted("column {}: {}", fault->start + 1, fault->cause), fault);
  }
}

}  // namespace

Problem::Problem(const SearchSettings& settings, const Definitions& definitions)
    : axes(read_axes(settings, definitions)),
      data(data_for(settings, axes, definitions)),
      formula(formula_for(settings, *this, definitions)) {
  if (const std::string_view mask = trimmed(settings.valid.text); !mask.empty() && mask != "1")
    valid = with_error_key(
        "valid", [&] { return Formula(mask, variables_of(axes, nullptr), over_bounds(*this, definitions)); });
  for (const Constant& constant : definitions.constants)
    constants.push_back(static_cast<float>(constant.value));
  survey_landscape();
}

void Problem::survey_landscape() {
  constexpr std::size_t count = 64;
  std::vector<Sample> samples(count);
  Sampler<float> float_sampler(*this);
  for (int axis = 0; axis < dimension(); ++axis) {
    std::array<float, count> coordinates{};
    for (unsigned i = 0; i < count; ++i) {
      samples[i].point[axis] = axes[axis].bounds.at(unit_random(random_bits(0, i, axis)));
      coordinates.at(i) = static_cast<float>(axes[axis].coordinate_at(samples[i].point[axis]));
    }
    float_sampler.set(axis, std::span<const float>(coordinates));
  }
  sample(samples);
  const std::span<const float> rounded = float_sampler.run();
  std::vector<double> values;
  std::vector<double> errors;
  for (std::size_t i = 0; i < count; ++i) {
    if (!std::isfinite(samples[i].value)) continue;
    values.push_back(samples[i].value);
    errors.push_back(std::isfinite(rounded[i]) ? std::abs(rounded[i] - samples[i].value) : unlimited);
  }
  if (values.empty()) return;
  std::ranges::sort(values);
  std::ranges::sort(errors);
  tenth_percentile = values[values.size() / 10];
  // A steep function may overflow over most of its bounds, but its minimum is not there. A flat function has
  // no shape for rounding to spoil. So neither gets a warning.
  const double spread = values[3 * values.size() / 4] - values[values.size() / 4];
  const double size = std::max(std::abs(values.front()), std::abs(values.back()));
  const bool has_shape = values.back() - values.front() < 100 * spread && spread > 1e-13 * size;
  if (values.size() < count / 2 ||
      (size > 1e-37 && std::abs(values.front()) < 1e38 &&
       (!has_shape || errors[errors.size() / 2] < 0.05 * spread)) ||
      size == 0)
    return;
  precision_warning =
      "A grid search works in float32, whose seven digits and range of 1e±38 cannot follow this landscape. ";
  const bool has_large_offset =
      data && std::abs(data->x.front()) > 100 * (std::ranges::max(data->x) - std::ranges::min(data->x));
  precision_warning += has_large_offset ? formatted("Add {} to origin, which is taken from the data's x",
                                                    exact_text(std::floor(std::ranges::min(data->x))))
                                        : "Scale or shift the formula, or set method to simplex";
}

double Problem::success_margin(double best) const {
  return 1e-5 * std::abs(tenth_percentile - best) + 1e-9 * std::abs(best);
}

double Problem::work_per_evaluation() const {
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

Coordinates Problem::coordinates_at(Coordinates positions) const {
  for (int axis = 0; axis < dimension(); ++axis) positions[axis] = axes[axis].coordinate_at(positions[axis]);
  return positions;
}

Coordinates Problem::positions_of(Coordinates coordinates) const {
  for (int axis = 0; axis < max_dimensions; ++axis)
    coordinates[axis] = axis < dimension() ? axes[axis].position_of(coordinates[axis]) : 0;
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
  const std::vector<std::vector<double>> numbers = evaluate_rows(rows, definitions);
  if (numbers.size() != 1 || std::ssize(numbers.front()) != count)
    throw InputError(formatted("expected one row of {} numbers, one for each axis, as [[a, b, …]]", count));
  Coordinates point{};
  std::ranges::copy(numbers.front(), point.begin());
  return point;
}

}  // namespace warpglass::minimise
