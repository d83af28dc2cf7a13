// Finds the columns of casts and soundings, settles which way is down, and fits a spline to each cast.
#include "compute/simulations/acoustics/measurements.h"

#include <cmath>
#include <numeric>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/io/table/columns.h"

namespace warpglass::acoustics {
namespace {

/// In the deep sea the temperature is steady, and pressure alone raises the speed by this much for each
/// metre.
constexpr double deep_gradient = 0.0165;
constexpr std::size_t max_readings = 2'000'000;

const WantedColumn range_column{{"range", "distance", "r", "x", "dist", "offset", "chainage"},
                                {Dimension::length}};
const WantedColumn depth_column{
    .names = {"depth", "z", "water depth", "depsm", "bathymetry", "elevation", "height", "altitude"},
    .dimensions = {Dimension::length},
    .may_be_missing = true,
    .is_ranked = true};
const WantedColumn speed_column{.names = {"sound speed", "speed", "sound velocity", "velocity", "soundspeed",
                                          "soundvelocity", "c", "sv", "ssp", "svel", "svcm", "celerity"},
                                .dimensions = {Dimension::speed},
                                .may_be_missing = true,
                                .is_ranked = true};

/// A file's headings, or its columns' numbers if it has none.
std::vector<std::string> headings_of(const std::filesystem::path& path) {
  try {
    return read_table(path, {.columns = {depth_column, speed_column}, .max_rows = max_readings})
        .report.columns;
  } catch (const InputError& error) {
    return error.columns();
  }
}

bool names_column(std::span<const std::string> headings, const WantedColumn& column) {
  return score_header(headings, {.columns = {column}}).named > 0;
}

/// A third column is read only if it is known to hold ranges, since it might be the temperature.
bool has_range_column(const AcousticSettings& settings) {
  if (!settings.profiles.source.is_text()) return true;
  const std::string& chosen = settings.profile_columns;
  if (std::ranges::count(chosen, ',') > 1 && !trimmed(chosen).ends_with(',')) return true;
  const std::vector<std::string> headings = headings_of(settings.profiles.source.text());
  return names_column(headings, range_column) ||
         (chosen.empty() && headings == std::vector<std::string>{"1", "2", "3"});
}

/// Charts and models often count upwards from the surface. This turns such a column into depths.
void count_downwards(NumberTable& table, std::size_t column) {
  std::vector<double>& depths = table.columns[column].values;
  const double total = std::accumulate(depths.begin(), depths.end(), 0.0,
                                       [](double sum, double z) { return std::isnan(z) ? sum : sum + z; });
  const bool has_sea = std::ranges::any_of(depths, [](double z) { return z < 0; });
  const std::string& heading = table.columns[column].heading;
  const bool is_height = heading.find("elev") != std::string::npos ||
                         heading.find("height") != std::string::npos || heading.starts_with("alt");
  if (total >= 0 && !(is_height && has_sea)) return;
  for (double& z : depths) z = 0 - z;
  table.report.text += " Negative values are taken to be beneath the surface.";
}

/// Ranges with no unit count as metres. If they span a mere sliver of the section, they were probably
/// kilometres.
void require_metres(const ParsedColumn& ranges, Interval span, double section, const std::string& key) {
  if (ranges.unit_text.empty() && !span.empty() && span.width() < section / 200)
    throw InputError(
        formatted("its ranges span only {:g} m of a section of {:g} m. Give them in metres, or name their "
                  "unit in the file's header or in {}",
                  span.width(), section, key));
}

/// Sorts points by x, and replaces those within `resolution` of each other by their mean.
std::vector<Point> averaged(std::vector<Point> points, double resolution) {
  std::ranges::stable_sort(points, {}, &Point::x);
  std::vector<Point> means;
  for (auto first = points.begin(); first != points.end();) {
    const auto end = std::ranges::upper_bound(first, points.end(), first->x + resolution, {}, &Point::x);
    const auto count = static_cast<double>(end - first);
    Point sum;
    for (; first != end; ++first) sum = {sum.x + first->x, sum.y + first->y};
    means.push_back({sum.x / count, sum.y / count});
  }
  return means;
}

/// Casts that nothing tells apart would be blended into one jagged profile.
void require_one_cast(const NumberTable& table, std::span<const std::size_t> rows) {
  const auto depth_of = [&table](std::size_t row) { return table.at(row, 0); };
  const auto [top, bottom] = std::ranges::minmax(rows, {}, depth_of);
  const double span = depth_of(bottom) - depth_of(top);
  const double way =
      depth_of(rows[1]) < depth_of(rows[0]) && depth_of(rows[0]) > depth_of(top) + span / 2 ? -1 : 1;
  std::size_t clashes = 0;
  for (std::size_t i = 1; i < rows.size(); ++i) {
    const double descent = way * (depth_of(rows[i]) - depth_of(rows[i - 1]));
    clashes += descent == 0 && std::abs(table.at(rows[i], 1) - table.at(rows[i - 1], 1)) > 1 ? 1 : 0;
    if (descent < -span / 2 || clashes > rows.size() / 8 + 1)
      throw InputError(formatted(
          "{}: another cast seems to begin here, at a depth of {:g} m. Give each cast its range, in a "
          "column headed range, and keep its rows in order of depth",
          table.location_of(rows[i]), depth_of(rows[i])));
  }
}

}  // namespace

Cast::Cast(double range, std::vector<Point> readings) : range_(range), readings_(std::move(readings)) {
  const std::size_t last = readings_.size() - 1;
  const auto width = [this](std::size_t i) { return readings_[i + 1].x - readings_[i].x; };
  const auto chord = [&](std::size_t i) { return (readings_[i + 1].y - readings_[i].y) / width(i); };
  gradients_.assign(last + 1, chord(0));
  if (last == 1) return;
  // Thomas's algorithm finds the gradients of the cubic spline that has a parabola at each end.
  std::vector<double> upper(last, 1);
  gradients_[0] = 2 * chord(0);
  for (std::size_t i = 1; i < last; ++i) {
    const double pivot = 2 * (width(i - 1) + width(i)) - width(i) * upper[i - 1];
    upper[i] = width(i - 1) / pivot;
    gradients_[i] =
        (3 * (width(i) * chord(i - 1) + width(i - 1) * chord(i)) - width(i) * gradients_[i - 1]) / pivot;
  }
  gradients_[last] = (2 * chord(last - 1) - gradients_[last - 1]) / (1 - upper[last - 1]);
  for (std::size_t i = last; i-- > 0;) gradients_[i] -= upper[i] * gradients_[i + 1];
  // A spline rings beside a corner, and each ripple would be a false duct. So its gradients are limited.
  const auto bend = [&](std::size_t i) { return (chord(i) - chord(i - 1)) / (width(i) + width(i - 1)); };
  for (std::size_t i = 1; i < last; ++i) {
    const double steepest = 3 * std::min(std::abs(chord(i - 1)), std::abs(chord(i)));
    const double between =
        std::clamp(gradients_[i], std::min(chord(i - 1), chord(i)), std::max(chord(i - 1), chord(i)));
    gradients_[i] = std::clamp(between, -steepest, steepest);
    // The curve may turn between two readings only if it bends alike at both, as it does at a channel's axis.
    const std::size_t far = gradients_[i] * chord(i - 1) < 0 ? i - 1 : i + 1;
    const bool is_rounded = far > 0 && far < last && bend(far) / bend(i) > 0.25;
    if (chord(i - 1) * chord(i) < 0 && !is_rounded) gradients_[i] = 0;
  }
  const auto end_gradient = [](double own_chord, double inner) {
    return (2 * own_chord - inner) * own_chord > 0 ? 2 * own_chord - inner : 0;
  };
  gradients_[0] = end_gradient(chord(0), gradients_[1]);
  gradients_[last] = end_gradient(chord(last - 1), gradients_[last - 1]);
}

double Cast::speed_at(double depth) const {
  if (depth <= readings_.front().x) return readings_.front().y;
  if (depth >= readings_.back().x) return readings_.back().y + deep_gradient * (depth - readings_.back().x);
  const std::size_t i = std::ranges::upper_bound(readings_, depth, {}, &Point::x) - readings_.begin() - 1;
  const double width = readings_[i + 1].x - readings_[i].x;
  const double rise = readings_[i + 1].y - readings_[i].y;
  const double u = (depth - readings_[i].x) / width;
  return readings_[i].y + u * rise +
         u * (1 - u) * ((1 - u) * (width * gradients_[i] - rise) - u * (width * gradients_[i + 1] - rise));
}

std::vector<Cast> read_casts(const AcousticSettings& settings, const Definitions& definitions, double deepest,
                             std::vector<InputReport>& reports) {
  TableRequest request{.columns = {depth_column, speed_column, range_column}, .max_rows = max_readings};
  request.chosen_by("profile_columns", settings.profile_columns);
  if (!has_range_column(settings)) request.columns.pop_back();
  NumberTable table = read_rows(settings.profiles, request, definitions);
  count_downwards(table, 0);

  std::map<double, std::vector<std::size_t>> rows_at;
  const auto has_range = [&table](std::size_t row) {
    return table.columns.size() > 2 && !std::isnan(table.at(row, 2));
  };
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (std::isnan(table.at(row, 0) + table.at(row, 1))) continue;
    if (!Interval{1000, 2500}.contains(table.at(row, 1)))
      throw InputError(formatted(
          "{}: {:g} m/s is not a speed of sound in water. The columns are depth, speed and perhaps range; "
          "name them and their units in a header or in profile_columns",
          table.location_of(row), table.at(row, 1)));
    if (has_range(row) != has_range(0))
      throw InputError(table.location_of(row) + ": give a range in every row, or in none");
    rows_at[has_range(row) ? table.at(row, 2) : 0].push_back(row);
  }
  if (rows_at.empty()) throw InputError("no row has both a depth and a speed");
  if (rows_at.size() > 1)
    require_metres(table.columns[2], {rows_at.begin()->first, rows_at.rbegin()->first}, settings.range,
                   "profile_columns");

  std::vector<Cast> casts;
  double shortest = unlimited;
  for (const auto& [range, rows] : rows_at) {
    std::vector<Point> readings;
    for (const std::size_t row : rows) readings.push_back({table.at(row, 0), table.at(row, 1)});
    // A profiler takes many readings in each metre, and the scatter between them is only noise to a ray.
    readings = averaged(std::move(readings), deepest / 1024);
    if (readings.size() < 2)
      throw InputError(formatted("{}: a cast needs readings at two depths or more, over {:.3g} m apart",
                                 table.location_of(rows.front()), deepest / 1024));
    require_one_cast(table, rows);
    shortest = std::min(shortest, readings.back().x);
    casts.emplace_back(range, std::move(readings));
  }
  table.report.text += casts.size() == 1
                           ? " It is one cast."
                           : formatted(" It has {} casts, at ranges from {:g} to {:g} m.", casts.size(),
                                       casts.front().range(), casts.back().range());
  if (shortest < 0.999 * deepest)
    table.report.text += formatted(
        " Beneath a cast's end, which is at {:g} m or deeper, the speed rises by {} m/s for each metre.",
        shortest, deep_gradient);
  table.report_to(reports, "profiles");
  return casts;
}

std::vector<Point> read_soundings(const AcousticSettings& settings, const Definitions& definitions,
                                  std::vector<InputReport>& reports) {
  TableRequest request{.columns = {range_column, depth_column}, .max_rows = max_readings};
  NumberTable table = read_rows(
      settings.bathymetry, request.chosen_by("bathymetry_columns", settings.bathymetry_columns), definitions);
  count_downwards(table, 1);
  std::vector<Point> soundings;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (!std::isnan(table.at(row, 1))) soundings.push_back({table.at(row, 0), table.at(row, 1)});
  }
  if (soundings.empty()) throw InputError("no row has a depth");
  // Two depths at one range make a cliff, so their order matters.
  if (soundings.front().x > soundings.back().x) std::ranges::reverse(soundings);
  std::ranges::stable_sort(soundings, {}, &Point::x);
  const Interval span{soundings.front().x, soundings.back().x};
  if (!span.empty() && (span.low >= settings.range || span.high <= 0))
    throw InputError(formatted("its ranges, from {:g} to {:g} m, miss the section from 0 to {:g} m", span.low,
                               span.high, settings.range));
  require_metres(table.columns[0], span, settings.range, "bathymetry_columns");
  table.report.text +=
      formatted(" It runs from {:g} to {:g} m{}.", span.low, span.high,
                span.low > 0 || span.high < settings.range ? ", and the bed is level beyond that" : "");
  table.report_to(reports, "bathymetry");
  return soundings;
}

std::vector<Point> read_receivers(const AcousticSettings& settings, const Definitions& definitions,
                                  std::vector<InputReport>& reports) {
  TableRequest request{.columns = {range_column, depth_column}, .max_rows = 100'000};
  request.columns[1].may_be_missing = false;
  NumberTable table = read_rows(
      settings.receivers, request.chosen_by("receiver_columns", settings.receiver_columns), definitions);
  if (!table.file.empty()) count_downwards(table, 1);
  std::vector<Point> receivers;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const Point at = receivers.emplace_back(table.at(row, 0), table.at(row, 1));
    if (at.y < 0)
      throw InputError(table.location_of(row) + ": it is above the surface; depths are positive downwards");
    if (!Interval{0, settings.range * (1 + 1e-12)}.contains(at.x))
      throw InputError(formatted("{}: {:g} m is outside the section, whose range is from 0 to {:g} m",
                                 table.location_of(row), at.x, settings.range));
  }
  table.report_to(reports, "receivers");
  return receivers;
}

std::string key_for_table(const std::filesystem::path& path) {
  const std::vector<std::string> headings = headings_of(path);
  if (!names_column(headings, depth_column)) return "";
  if (names_column(headings, speed_column)) return "profiles";
  return names_column(headings, range_column) ? "bathymetry" : "";
}

}  // namespace warpglass::acoustics
