// Finds the columns of casts and soundings, settles which way is down, and fits a spline to each cast.
#include "compute/simulations/acoustics/measurements.h"

#include <cmath>
#include <numeric>

#include "compute/base/error.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/io/table/cells.h"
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

/// A column that has a heading but no values makes the rows look narrower, and so misleads the table reader.
void refuse_empty_column(const Rows& rows, const WantedColumn& column) {
  if (!rows.source.is_text()) return;
  const std::string text = first_bytes(rows.source.text(), 1 << 24);
  const std::vector<std::string_view> lines = split_lines(text);
  for (std::size_t line = 0; line + 1 < std::min<std::size_t>(lines.size(), 100); ++line) {
    for (const char separator : {',', ';', '\t'}) {
      const Cells header = split_cells(lines[line].substr(0, 4096), separator);
      // A remark may name the column too, but then the next line has not as many separators.
      const bool is_header = header.size() > 1 && std::ranges::count(lines[line], separator) ==
                                                      std::ranges::count(lines[line + 1], separator);
      const auto is_named = [&](const std::string& cell) { return names_column({&cell, 1}, column); };
      if (std::ranges::count_if(header, is_named) != 1 || !is_header) continue;
      const std::size_t place = std::ranges::find_if(header, is_named) - header.begin();
      const auto has_value = [&](std::string_view row) {
        const Cells cells = split_cells(row, separator);
        return place < cells.size() && !is_missing_marker(trimmed(cells[place]));
      };
      if (std::ranges::any_of(std::span(lines).subspan(line + 1), has_value)) return;
      throw InputError(formatted("{}:{}: the column {} is empty in every row", rows.source.text(), line + 1,
                                 excerpt(header[place])));
    }
  }
}

bool is_sea_bird(const std::filesystem::path& path) {
  return first_bytes(path, 16).find("* Sea-Bird") != std::string::npos;
}

/// Reads the depths and speeds of a .cnv file. It names each column in a line such as
/// "# name 0 = depSM: Depth [salt water, m]", and its rows follow the line "*END*".
NumberTable read_sea_bird(const std::filesystem::path& path) {
  constexpr double bad_flag = -9.99e-29;
  const std::string text = read_text(path, 200 * max_readings);
  const std::vector<std::string_view> lines = split_lines(text);
  const auto end = std::ranges::find(lines, "*END*", trimmed);
  std::vector<std::string_view> names;
  std::copy_if(lines.begin(), end, std::back_inserter(names),
               [](std::string_view line) { return line.starts_with("# name "); });
  NumberTable table{.columns = std::vector<ParsedColumn>(2), .file = path.string()};
  std::array<std::size_t, 2> places{};
  for (const std::size_t i : {0, 1}) {
    const std::string name = i == 0 ? "Depth" : "Sound Velocity";
    const auto found = std::ranges::find_if(names, [&](std::string_view line) {
      return line.find(": " + name + " [") != std::string_view::npos;
    });
    if (found == names.end())
      throw InputError(
          formatted("{} is a Sea-Bird file with no {} column. Add one with Derive, in Sea-Bird's software",
                    table.file, name));
    places.at(i) = found - names.begin();
    table.columns[i].unit.factor = found->find(", ft") == std::string_view::npos ? 1 : 0.3048;
  }
  for (std::size_t line = end - lines.begin() + 1; line < lines.size(); ++line) {
    const Cells cells = split_cells(lines[line], ' ');
    if (trimmed(lines[line]).empty()) continue;
    for (const std::size_t i : {0, 1}) {
      const std::optional<double> value =
          cells.size() == names.size() ? parse_number(cells[places.at(i)]) : std::nullopt;
      if (!value)
        throw InputError(
            formatted("{}:{}: this is not a row of {} numbers", table.file, line + 1, names.size()));
      table.columns[i].values.push_back(
          *value == bad_flag || !std::isfinite(*value) ? NAN : *value * table.columns[i].unit.factor);
    }
    table.lines.push_back(static_cast<std::uint32_t>(line + 1));
  }
  table.report.text =
      formatted("{}: {} rows from Sea-Bird; depth from column {}; sound speed from column {}.",
                printable(path.filename().string()), table.rows(), places[0] + 1, places[1] + 1);
  return table;
}

NumberTable read_profiles(const AcousticSettings& settings, const Definitions& definitions) {
  const Value& source = settings.profiles.source;
  if (source.is_text() && settings.profile_columns.empty() && is_sea_bird(source.text()))
    return read_sea_bird(source.text());
  TableRequest request{.columns = {depth_column, speed_column, range_column}, .max_rows = max_readings};
  request.chosen_by("profile_columns", settings.profile_columns);
  if (!has_range_column(settings)) request.columns.pop_back();
  if (settings.profile_columns.empty()) refuse_empty_column(settings.profiles, speed_column);
  return read_rows(settings.profiles, request, definitions);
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

/// An instrument logs a soak, the way down with the ship's heave, and the way up. The passes disagree a
/// little, and would make ripples. This keeps one pass through each depth, going back or on from the deepest
/// row.
std::vector<std::size_t> one_leg(const NumberTable& table, std::span<const std::size_t> rows, int way) {
  const auto depth_of = [&table](std::size_t row) { return table.at(row, 0); };
  auto i = std::ranges::max_element(rows, {}, depth_of) - rows.begin();
  std::vector<std::size_t> leg{rows[i]};
  for (i += way; i >= 0 && i < std::ssize(rows); i += way) {
    const double top = depth_of(leg.back());
    if (top < 5 && depth_of(rows[i]) > top + 4) break;  // This is the soak, or another cast.
    const bool is_pause = depth_of(rows[i]) == top && rows[i - way] == leg.back();
    if (depth_of(rows[i]) < top || is_pause) leg.push_back(rows[i]);
  }
  return leg;
}

/// The rows that hold a reading from the water, for each range.
std::map<double, std::vector<std::size_t>> wet_rows(NumberTable& table) {
  std::map<double, std::vector<std::size_t>> rows_at;
  const auto has_range = [&table](std::size_t row) {
    return table.columns.size() > 2 && !std::isnan(table.at(row, 2));
  };
  const auto is_water = [](double speed) { return Interval{1000, 2500}.contains(speed); };
  const bool has_water = std::ranges::any_of(table.columns[1].values, is_water);
  std::size_t dry = 0;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const double speed = table.at(row, 1);
    if (std::isnan(table.at(row, 0) + speed)) continue;
    // In air a sensor gives 0 or about 343 m/s, at a depth that the air's own pressure may make 10 m.
    if (has_water && (speed == 0 || (!is_water(speed) && table.at(row, 0) < 12))) {
      ++dry;
      continue;
    }
    if (!is_water(speed))
      throw InputError(formatted("{}: {:g} m/s is not a speed of sound in water. {}", table.location_of(row),
                                 speed,
                                 rows_at.empty() ? "The columns are depth, speed and perhaps range; name "
                                                   "them and their units in a header or in profile_columns"
                                                 : "Mend that reading, or remove its row"));
    if (has_range(row) != has_range(0))
      throw InputError(table.location_of(row) + ": give a range in every row, or in none");
    rows_at[has_range(row) ? table.at(row, 2) : 0].push_back(row);
  }
  if (rows_at.empty()) throw InputError("no row has both a depth and a speed");
  if (dry > 0)
    table.report.text += formatted(" Readings from out of the water are left out: {} of them.", dry);
  return rows_at;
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
  NumberTable table = read_profiles(settings, definitions);
  count_downwards(table, 0);
  const std::map<double, std::vector<std::size_t>> rows_at = wet_rows(table);
  if (rows_at.size() > 1)
    require_metres(table.columns[2], {rows_at.begin()->first, rows_at.rbegin()->first}, settings.range,
                   "profile_columns");

  std::vector<Cast> casts;
  double shortest = unlimited;
  std::map<std::string, std::size_t> left_out;
  for (const auto& [range, rows] : rows_at) {
    const std::vector<std::size_t> down = one_leg(table, rows, -1);
    const std::vector<std::size_t> up = one_leg(table, rows, 1);
    const auto height = [&](const auto& leg) { return table.at(leg.front(), 0) - table.at(leg.back(), 0); };
    const bool is_down = height(down) >= 0.9 * height(up);
    const std::vector<std::size_t>& leg = is_down ? down : up;
    // A row or two out of order were typed so, and are kept.
    const bool is_logged = rows.size() > leg.size() + 2;
    if (is_logged) left_out[is_down ? "down" : "up"] += rows.size() - leg.size();
    std::vector<Point> readings;
    for (const std::size_t row : is_logged ? leg : rows)
      readings.push_back({table.at(row, 0), table.at(row, 1)});
    // A profiler takes many readings in each metre, and the scatter between them is only noise to a ray.
    readings = averaged(std::move(readings), deepest / 1024);
    if (readings.size() < 2)
      throw InputError(formatted("{}: a cast needs readings at two depths or more, over {:.3g} m apart",
                                 table.location_of(rows.front()), deepest / 1024));
    require_one_cast(table, rows);
    shortest = std::min(shortest, readings.back().x);
    casts.emplace_back(range, std::move(readings));
  }
  for (const auto& [way, count] : left_out)
    table.report.text += formatted(
        " Only the {}-cast is used: {} readings that pass the same depths again are left out.", way, count);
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
  if (settings.bathymetry_columns.empty()) refuse_empty_column(settings.bathymetry, depth_column);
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
  if (is_sea_bird(path)) return "profiles";
  const std::vector<std::string> headings = headings_of(path);
  if (!names_column(headings, depth_column)) return "";
  if (names_column(headings, speed_column)) return "profiles";
  return names_column(headings, range_column) ? "bathymetry" : "";
}

}  // namespace warpglass::acoustics
