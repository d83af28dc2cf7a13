#include "compute/minimise/fit/data.h"

#include <format>

#include "compute/core/error.h"
#include "compute/core/text.h"
#include "compute/formula/evaluator.h"
#include "compute/io/fits_reader.h"
#include "compute/io/table_reader.h"

namespace warpglass {
namespace {

const std::vector<WantedColumn> table_columns{
    {{"x", "t", "time", "jd", "mjd", "hjd", "bjd"}},
    {.names = {"y", "value", "flux", "mag", "magnitude", "rv", "velocity", "counts"}, .may_be_nan = true},
    {.names = {"sigma", "σ",       "err",      "error",      "errors",  "uncertainty", "std",     "dy",
               "yerr",  "y_err",   "e_y",      "sigma_y",    "y_error", "magerr",      "mag_err", "e_mag",
               "dmag",  "fluxerr", "flux_err", "flux_error", "e_flux",  "rv_err",      "e_rv"},
     .may_be_nan = true,
     .is_optional = true}};

std::optional<Rectangle> region_of(const Rows& region, const Definitions& definitions) {
  const std::vector<std::vector<double>> rows = read_rows(region, {}, definitions).rows;
  if (rows.empty()) return std::nullopt;
  const auto is_sound = [](const std::vector<double>& ends) {
    return ends[0] <= ends[1] && ends[0] == std::floor(ends[0]) && ends[1] == std::floor(ends[1]);
  };
  if (rows.size() != 2 || !std::ranges::all_of(rows, is_sound))
    throw InputError("expected whole numbers, as [[first column, last column], [first row, last row]]");
  return Rectangle{{rows[0][0], rows[0][1]}, {rows[1][0], rows[1][1]}};
}

Data from_image(const std::string& path, const SearchSettings& settings, const Definitions& definitions) {
  const FitsImage image = read_fits_image(
      path, blaming("region", [&] { return region_of(settings.region, definitions); }), Data::most_points);
  Data data{.image = Data::Frame{image.size, image.first}};
  auto value = image.values.begin();
  for (int row = 0; row < image.size.y; ++row) {
    for (int column = 0; column < image.size.x; ++column, ++value) {
      if (std::isfinite(*value))
        data.add({1.0 * image.first.x + column, 1.0 * image.first.y + row}, *value, settings.noise);
    }
  }
  if (data.size() < image.values.size())
    data.notes.push_back(std::format("Blank pixels are left out of the fit: {} of {}.",
                                     image.values.size() - data.size(), image.values.size()));
  return data;
}

Data from_table(const SearchSettings& settings, const Definitions& definitions) {
  const NumberRows table = read_rows(settings.data, table_columns, definitions);
  if (table.rows.size() > Data::most_points)
    throw InputError(
        std::format("{} rows are more than the {} that can be fitted", table.rows.size(), Data::most_points));
  const auto sigma_of = [](const std::vector<double>& row) { return row.size() > 2 ? row[2] : NAN; };
  const bool has_sigma =
      !std::ranges::all_of(table.rows, [](double sigma) { return std::isnan(sigma); }, sigma_of);
  Data data;
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    const std::vector<double>& row = table.rows[i];
    if (!std::isfinite(row[1]) || (has_sigma && std::isnan(sigma_of(row)))) continue;
    if (has_sigma && !Interval{1e-30, 1e30}.contains(sigma_of(row))) {
      throw InputError(
          std::format("{}: sigma should be above zero, but is {}", table.place_of(i), exact_text(row[2])));
    }
    data.add({row[0] - settings.origin, 0}, row[1], has_sigma ? row[2] : settings.noise);
  }
  if (data.size() < table.rows.size())
    data.notes.push_back(std::format("Rows with no y or no σ are left out of the fit: {} of {}.",
                                     table.rows.size() - data.size(), table.rows.size()));
  if (has_sigma && !table.headings.empty() && !table.headings[2].empty() &&
      std::ranges::count(table_columns[2].names, table.headings[2]) == 0)
    data.notes.push_back(std::format("The column {} is taken as x, {} as y, and {} as σ.",
                                     excerpt(table.headings[0]), excerpt(table.headings[1]),
                                     excerpt(table.headings[2])));
  return data;
}

/// A float must place each x to a ten-thousandth of their span.
void warn_of_rounding(Data& data) {
  const auto [low, high] = std::ranges::minmax(data.x);
  if (!data.image && high > low && 6e-8 * std::max(-low, high) > 1e-4 * (high - low)) {
    data.notes.push_back(
        std::format("The data's x are too far from zero for a sweep's seven digits, so it may miss the best "
                    "fit. Add {} to the origin.",
                    exact_text(std::floor(low))));
  }
}

}  // namespace

double Data::chi_squared(std::span<const double> model) const {
  double sum = 0;
  for (std::size_t i = 0; i < size(); ++i) {
    const double residual = (value[i] - model[i]) * weight[i];
    sum += residual * residual;
  }
  return sum;
}

void Data::add(Point place, double measured, double sigma) {
  x.push_back(place.x);
  y.push_back(place.y);
  value.push_back(measured);
  weight.push_back(sigma > 0 ? 1 / sigma : 1);
  has_errors = sigma > 0;
}

Data read_data(const SearchSettings& settings, std::span<const Axis> axes, const Definitions& definitions) {
  const Value& source = settings.data.source;
  const bool is_mock = source == Value::List{} || source == "";
  return blaming(is_mock ? "mock_size" : "data", [&] {
    const bool is_image = source.is_text() && is_fits(source.text());
    Data data = is_mock ? mock_data(settings, axes, definitions)
                        : (is_image ? from_image(source.text(), settings, definitions)
                                    : from_table(settings, definitions));
    if (data.size() <= axes.size())
      throw InputError(std::format("{} parameters need more than {} data to fit", axes.size(), data.size()));
    warn_of_rounding(data);
    return data;
  });
}

std::vector<std::string> variables_of(std::span<const Axis> axes, const Data* data) {
  std::vector<std::string> names;
  for (const Axis& axis : axes) names.push_back(axis.name);
  if (data != nullptr) names.emplace_back("x");
  if (data != nullptr && data->image) names.emplace_back("y");
  return names;
}

std::vector<double> model_values(const Formula& model, const Coordinates& coordinates, int dimension,
                                 const Data& data) {
  Evaluator<double> evaluator(model);
  for (int axis = 0; axis < dimension; ++axis) evaluator.set(axis, coordinates[axis]);
  std::vector<double> values(data.size());
  for (std::size_t first = 0; first < data.size(); first += Evaluator<double>::most_lanes) {
    const std::size_t lanes = std::min(Evaluator<double>::most_lanes, data.size() - first);
    evaluator.set(dimension, std::span(data.x).subspan(first, lanes));
    evaluator.set(dimension + 1, std::span(data.y).subspan(first, lanes));
    std::ranges::copy(evaluator.run(), &values[first]);
  }
  return values;
}

}  // namespace warpglass
