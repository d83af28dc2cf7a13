// Reads a fit's data from a table or a FITS image.
#include "compute/simulations/minimise/fit/data.h"

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/formula/evaluator.h"
#include "compute/io/fits_reader.h"
#include "compute/io/table/table.h"

namespace warpglass::minimise {
namespace {

TableRequest request_for(const SearchSettings& settings) {
  using enum WantedColumn::Kind;
  return {.columns = {{.names = {"x", "t", "time", "jd", "mjd", "hjd", "bjd", "date"},
                       .kind = time,
                       .key = "x_column",
                       .chosen = settings.x_column},
                      {.names = {"y", "value", "flux", "mag", "magnitude", "rv", "velocity", "counts"},
                       .may_be_missing = true,
                       .key = "y_column",
                       .chosen = settings.y_column},
                      {.names = {"σ"},
                       .kind = error,
                       .may_be_missing = true,
                       .key = "sigma_column",
                       .chosen = settings.sigma_column}},
          .has_usual_order = true,
          .max_rows = FitData::max_points};
}

std::optional<Rectangle> region_of(const Rows& region, const Definitions& definitions) {
  const std::vector<std::vector<double>> rows = evaluate_rows(region, definitions);
  if (rows.empty()) return std::nullopt;
  const auto is_valid = [](const std::vector<double>& ends) {
    return ends[0] <= ends[1] && ends[0] == std::floor(ends[0]) && ends[1] == std::floor(ends[1]);
  };
  if (rows.size() != 2 || !std::ranges::all_of(rows, is_valid))
    throw InputError("expected whole numbers, as [[first column, last column], [first row, last row]]");
  return Rectangle{{rows[0][0], rows[0][1]}, {rows[1][0], rows[1][1]}};
}

FitData from_image(const std::string& path, const SearchSettings& settings, const Definitions& definitions) {
  const FitsImage image =
      read_fits_image(path, with_error_key("region", [&] { return region_of(settings.region, definitions); }),
                      FitData::max_points);
  FitData data{.image = FitData::Frame{image.size, image.first}};
  auto value = image.values.begin();
  for (int row = 0; row < image.size.y; ++row) {
    for (int column = 0; column < image.size.x; ++column, ++value) {
      if (std::isfinite(*value))
        data.add({1.0 * image.first.x + column, 1.0 * image.first.y + row}, *value, settings.noise);
    }
  }
  data.inputs.push_back(
      {"data",
       formatted("{}: {} × {} pixels of an image, from column {} and row {}; {} are blank, and left out.",
                 printable(std::filesystem::path(path).filename().string()), image.size.x, image.size.y,
                 image.first.x, image.first.y, image.values.size() - data.size())});
  return data;
}

FitData from_table(const SearchSettings& settings, const Definitions& definitions) {
  NumberTable table = read_rows(settings.data, request_for(settings), definitions);
  const std::vector<double>& sigmas = table.columns[2].values;
  const bool has_sigma = !std::ranges::all_of(sigmas, [](double sigma) { return std::isnan(sigma); });
  if (const std::string &y = table.columns[1].unit_text, &sigma = table.columns[2].unit_text;
      !sigma.empty() && (y.empty() ? table.columns[1].heading != lower_case(sigma) : y != sigma)) {
    throw InputError(
        formatted("{}: σ is in {}, but y is {}; give both in one unit, say so with y_column, or set "
                  "sigma_column to none",
                  table.file, excerpt(sigma), y.empty() ? "in none" : "in " + excerpt(y)));
  }
  FitData data;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (std::isnan(table.at(row, 1)) || (has_sigma && std::isnan(sigmas[row]))) continue;
    if (has_sigma && !Interval{1e-36, 1e36}.contains(sigmas[row]))
      throw InputError(formatted("{}: sigma should be above zero, but is {}", table.location_of(row),
                                 exact_text(sigmas[row])));
    data.add({table.at(row, 0) - settings.origin, 0}, table.at(row, 1),
             has_sigma ? sigmas[row] : settings.noise);
  }
  if (data.size() > 0) {
    const auto [low, high] = std::ranges::minmax(data.x);
    table.report.text +=
        formatted(" {} rows are fitted, with x from {:.9g} to {:.9g}.", data.size(), low, high);
  }
  table.report_to(data.inputs, "data");
  return data;
}

/// If the data have no σ, their squares may overflow or underflow a float. They are then measured in a power
/// of ten near their own size.
void choose_unit(FitData& data) {
  const double size =
      std::abs(std::ranges::max(data.value, {}, [](double value) { return std::abs(value); }));
  if (data.has_errors || size == 0 || Interval{1e-9, 1e9}.contains(size)) return;
  data.unit = std::pow(10, std::floor(std::log10(size)));
  std::ranges::fill(data.weight, 1 / data.unit);
}

}  // namespace

double FitData::chi_squared(std::span<const double> model) const {
  double sum = 0;
  for (std::size_t i = 0; i < size(); ++i) {
    const double residual = (value[i] - model[i]) * weight[i];
    sum += residual * residual;
  }
  return sum;
}

void FitData::add(Point position, double measured, double sigma) {
  x.push_back(position.x);
  y.push_back(position.y);
  value.push_back(measured);
  weight.push_back(sigma > 0 ? 1 / sigma : 1);
  has_errors = sigma > 0;
}

FitData read_data(const SearchSettings& settings, std::span<const Axis> axes,
                  const Definitions& definitions) {
  const Value& source = settings.data.source;
  const bool is_mock = source == Value::List{} || source == "";
  return with_error_key(is_mock ? "mock_size" : "data", [&] {
    const bool is_image = !is_mock && source.is_text() && is_fits(source.text()) &&
                          settings.y_column.empty() && starts_with_image(source.text());
    FitData data = is_mock ? mock_data(settings, axes, definitions)
                           : (is_image ? from_image(source.text(), settings, definitions)
                                       : from_table(settings, definitions));
    if (data.size() <= axes.size())
      throw InputError(formatted("{} parameters need more than {} data to fit", axes.size(), data.size()));
    choose_unit(data);
    return data;
  });
}

std::vector<std::string> variables_of(std::span<const Axis> axes, const FitData* data) {
  std::vector<std::string> names;
  for (const Axis& axis : axes) names.push_back(axis.name);
  if (data != nullptr) names.emplace_back("x");
  if (data != nullptr && data->image) names.emplace_back("y");
  return names;
}

std::vector<double> model_values(const Formula& model, const Coordinates& coordinates, int dimension,
                                 const FitData& data) {
  Evaluator<double> evaluator(model);
  for (int axis = 0; axis < dimension; ++axis) evaluator.set(axis, coordinates[axis]);
  std::vector<double> values(data.size());
  for (std::size_t first = 0; first < data.size(); first += Evaluator<double>::max_lanes) {
    const std::size_t lanes = std::min(Evaluator<double>::max_lanes, data.size() - first);
    evaluator.set(dimension, std::span(data.x).subspan(first, lanes));
    evaluator.set(dimension + 1, std::span(data.y).subspan(first, lanes));
    std::ranges::copy(evaluator.run(), &values[first]);
  }
  return values;
}

}  // namespace warpglass::minimise
