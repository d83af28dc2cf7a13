// Makes what a fit shows: its data, model and residuals, its table of parameters, and any warnings.
#include "compute/simulations/minimise/outputs.h"

#include <numbers>

#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass::minimise {
namespace {

Field image_of(Device& device, const FitData& data, const FitData::Frame& frame,
               std::span<const double> values, SearchField which) {
  const auto [size, first] = frame;
  std::vector<float> pixels(size.count(), NAN);
  for (std::size_t i = 0; i < data.size(); ++i)
    pixels[static_cast<std::size_t>((data.y[i] - first.y) * size.x + data.x[i] - first.x)] =
        static_cast<float>(values[i]);
  const auto buffer = std::make_shared<const Buffer<float>>(device, pixels);
  return {.info = &info_of(which),
          .size = size,
          .extent = {{first.x - 0.5, first.x + size.x - 0.5}, {first.y - 0.5, first.y + size.y - 0.5}},
          .values = buffer,
          .range = device.range(*buffer, nullptr),
          .legend = {.axes = {"x (pixels)", "y (pixels)"}, .is_pixelated = true}};
}

Shapes curve_of(const Problem& problem, const Coordinates& coordinates, const Formula& fold) {
  constexpr int points = 1500;
  const auto [low, high] = std::ranges::minmax(problem.data->x);
  FitData fine;
  for (int i = 0; i <= points; ++i) fine.add({std::lerp(low, high, 1.0 * i / points), 0}, 0, 0);
  const std::vector<double> xs = model_values(fold, coordinates, problem.dimension(), fine);
  const std::vector<double> ys = model_values(problem.formula, coordinates, problem.dimension(), fine);
  std::vector<Point> curve;
  for (std::size_t i = 0; i < xs.size(); ++i) {
    if (std::isfinite(xs[i])) curve.push_back({xs[i], ys[i]});
  }
  std::ranges::sort(curve, {}, &Point::x);
  Shapes shapes;
  for (std::size_t i = 1; i < curve.size(); ++i) {
    if (curve[i - 1] != curve[i]) shapes.strokes.push_back({curve[i - 1], curve[i], Shapes::Tone::accent});
  }
  return shapes;
}

/// Whether a bound or the mask is within half a σ of the best fit.
bool is_near_boundary(const Problem& problem, const FitErrors& errors, int axis) {
  return std::ranges::any_of(std::array{-0.5, 0.5}, [&](double side) {
    Coordinates near = errors.best.point;
    near[axis] += side * errors.conditional_sigma[axis];
    return near != problem.clamped(near) ||
           (problem.valid && (*problem.valid)(problem.coordinates_at(near)) == 0);
  });
}

void add_warnings(std::vector<std::string>& notes, const Problem& problem, const FitErrors& errors,
                  std::span<const double> reached) {
  const auto starts = static_cast<double>(reached.size());
  if (std::round(success_rate_of(problem, reached) * starts) == 1) {
    notes.push_back(
        formatted("Only one start of {} reached this fit, so there may be a better one, and the errors "
                  "allow for none. Try more starts, a finer grid or narrower bounds.",
                  starts));
  }
  if (!errors.are_known()) {
    notes.emplace_back(
        "The fit has no errors: some parameter, or some combination, does not change the model.");
    return;
  }
  std::vector<std::string> near_boundary;
  for (int axis = 0; axis < problem.dimension(); ++axis) {
    if (is_near_boundary(problem, errors, axis)) near_boundary.push_back(problem.axes[axis].name);
  }
  if (!near_boundary.empty())
    notes.push_back(formatted("The best {} is at a bound or the mask's edge, so the errors do not hold.",
                              joined(near_boundary, " and ")));
  // Warn only if the reduced χ² is five standard deviations from 1, and also far enough off to matter.
  const double degrees_of_freedom = static_cast<double>(problem.data->size()) - problem.dimension();
  const double reduced = errors.reduced_chi_squared;
  if (problem.data->has_errors && near_boundary.empty() &&
      std::abs(reduced - 1) > std::max(5 * std::sqrt(2 / degrees_of_freedom), 0.3)) {
    notes.push_back(
        formatted("The reduced χ² is {:.3g}, so the model or σ is wrong or the best fit was missed, and "
                  "the errors do not hold.",
                  reduced));
  }
}

}  // namespace

void add_model(Snapshot& snapshot, const Objective& objective, const Coordinates& point,
               const Formula& fold) {
  const Problem& problem = objective.problem();
  const FitData& data = *problem.data;
  const Coordinates coordinates = problem.coordinates_at(point);
  const std::vector<double> model = model_values(problem.formula, coordinates, problem.dimension(), data);
  std::vector<double> residuals(data.size());
  std::ranges::transform(data.value, model, residuals.begin(), std::minus());
  if (data.image) {
    const Interval range =
        snapshot.fields
            .emplace_back(image_of(objective.device(), data, *data.image, data.value, SearchField::data))
            .range;
    snapshot.fields.emplace_back(image_of(objective.device(), data, *data.image, model, SearchField::model))
        .range = range;
    snapshot.fields.push_back(
        image_of(objective.device(), data, *data.image, residuals, SearchField::residual));
    return;
  }
  Column xs{{"x", "x"}, model_values(fold, coordinates, problem.dimension(), data)};
  if (xs.values != data.x) xs.quantity = {"folded", "folded x"};
  Column sigma{.quantity = {"sigma", "σ"}, .is_error = true};
  for (const double weight : data.weight) sigma.values.push_back(data.has_errors ? 1 / weight : 0);
  snapshot.tables.push_back({.quantity = plots::fit,
                             .columns = {xs, {{"y", "y"}, data.value}, sigma, {{"model", "Model"}, model}},
                             .plot = Table::Plot::points,
                             .shapes = curve_of(problem, coordinates, fold)});
  const auto [low, high] = std::ranges::minmax(xs.values);
  snapshot.tables.push_back({.quantity = plots::residuals,
                             .columns = {xs, {{"residual", "Residual"}, residuals}, sigma},
                             .plot = Table::Plot::points,
                             .shapes = {{{{low, 0}, {high, 0}, Shapes::Tone::accent}}}});
}

void add_parameters(Snapshot& snapshot, const Problem& problem, const Search* search) {
  const FitErrors* errors = search != nullptr ? search->errors() : nullptr;
  const std::vector<Sample> minima = search != nullptr ? search->minima(1) : std::vector<Sample>{};
  Table table{plots::parameters, {{{"value", "best"}}, {{"error", "± 1σ"}}}, Table::Plot::text};
  if (problem.data->planted) table.columns.push_back({{"planted", "planted"}});
  Value::List sigmas;
  for (int i = 0; i < problem.dimension(); ++i) {
    const Axis& axis = problem.axes[i];
    const double best = minima.empty() ? NAN : axis.coordinate_at(minima.front().point[i]);
    const double sigma =
        (errors != nullptr ? errors->sigma[i] : NAN) * (axis.logarithmic ? std::numbers::ln10 * best : 1);
    table.row_names.push_back(axis.name);
    table.columns[0].values.push_back(best);
    table.columns[1].values.push_back(sigma);
    if (problem.data->planted) table.columns[2].values.push_back(problem.data->planted->at(i));
    if (std::isfinite(sigma)) sigmas.emplace_back(sigma);
  }
  // Show enough decimals for two digits of the smallest error.
  for (Column& column : table.columns)
    column.resolution = sigmas.empty() ? 0 : std::ranges::min(table.columns[1].values) / 10;
  snapshot.tables.insert(snapshot.tables.begin(), std::move(table));
  const double reduced = errors != nullptr ? errors->reduced_chi_squared : NAN;
  snapshot.scalars.insert(snapshot.scalars.begin() + 1,
                          problem.data->has_errors ? Scalar{{"reduced_chi_squared", "Reduced χ²"}, reduced}
                                                   : Scalar{{"estimated_noise", "Estimated σ"},
                                                            std::sqrt(reduced) * problem.data->unit});
  snapshot.scalars.push_back({{"errors", "± 1σ"}, sigmas});
  snapshot.inputs = problem.data->inputs;
  if (errors != nullptr) add_warnings(snapshot.notes, problem, *errors, search->values_reached());
}

}  // namespace warpglass::minimise
