// Reads the wave, the gauges and the measured levels, and brings their coordinates and times into the run's
// own.
#include "compute/simulations/fluids/shallow_water/inputs.h"

#include <cmath>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/io/data_files.h"
#include "compute/io/table/dates.h"

namespace warpglass::shallow_water {
namespace {

constexpr Rectangle globe{{-180, 360}, {-90, 90}};

std::optional<Samples> read_wave(const WaterSettings& settings) {
  if (settings.wave.path.empty()) return std::nullopt;
  TableRequest request =
      series_request({{.names = {"level", "surface", "water surface", "water level", "sea level", "eta",
                                 "elevation", "height", "stage", "tide"},
                       .dimensions = {Dimension::length},
                       .key = "level_column",
                       .chosen = settings.level_column}});
  request.columns[0].key = "time_column";
  request.columns[0].chosen = settings.time_column;
  return samples_of(read_series(settings.wave.path, request));
}

NumberTable read_measured(const WaterSettings& settings, std::span<const Gauge> gauges) {
  if (settings.measured.path.empty()) return {};
  if (gauges.empty()) throw InputError("measured levels need gauges to go with: set 'gauges' first");
  std::vector<WantedColumn> columns;
  for (const Gauge& gauge : gauges)
    columns.push_back(
        {{formatted("gauge_{}", columns.size() + 1), lower_case(gauge.name)}, {Dimension::length}});
  return read_series(settings.measured.path,
                     series_request(columns).chosen_by("measured_columns", settings.measured_columns));
}

NumberTable read_gauges(const WaterSettings& settings, const Definitions& definitions) {
  const std::vector dimensions{Dimension::length, Dimension::angle};
  return read_rows(
      settings.gauges,
      TableRequest{.columns = {{{"x", "easting", "east", "lon", "long", "lng", "longitude"}, dimensions},
                               {{"y", "northing", "north", "lat", "latitude"}, dimensions}},
                   .wants_names = true,
                   .max_rows = 1000}
          .chosen_by("gauge_columns", settings.gauge_columns),
      definitions);
}

Point position_of_gauge(const NumberTable& table, std::size_t row, const Georeference* terrain) {
  Point given{table.at(row, 0), table.at(row, 1)};
  const ParsedColumn& north = table.columns[1];
  if (north.unit.dimension == Dimension::angle || north.heading.starts_with("lat")) {
    if (const std::optional<Point> position =
            terrain != nullptr ? terrain->from_degrees(given) : std::nullopt)
      return *position;
    throw InputError("it is in degrees, which needs a terrain that names its coordinate system");
  }
  // The two kinds of foot differ by metres over a map's millions of them, and a header rarely says which.
  const double ratio = terrain != nullptr ? terrain->metres_per_unit / north.unit.factor : 1;
  if (std::abs(ratio - 1) < 1e-5) given = {given.x * ratio, given.y * ratio};
  return to_simulation_position(given, terrain);
}

std::vector<Gauge> gauges_from(const NumberTable& table, const Region& region, const Domain& domain,
                               std::span<const double> bed) {
  std::vector<Gauge> gauges;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const Point given{table.at(row, 0), table.at(row, 1)};
    try {
      const Point position = position_of_gauge(table, row, region.georeference.get());
      if (!domain.extent.contains(position))
        throw InputError(
            formatted("the gauge at ({}, {}) {}", given.x, given.y, outside_text(given, region)));
      const Size cell = domain.cell_at(position);
      if (std::isnan(bed[static_cast<std::size_t>(cell.y) * domain.cells.x + cell.x]))
        throw InputError(formatted("the gauge at ({}, {}) is on a cell with no data", given.x, given.y));
      gauges.push_back({position, table.names[row].empty() ? std::to_string(row + 1) : table.names[row]});
    } catch (const InputError& error) {
      throw InputError(formatted("{}: {}", table.location_of(row), error.what()));
    }
  }
  return gauges;
}

std::optional<Moment> stated_start(std::string_view text, std::span<const Moment> series_starts) {
  if (text.empty()) return std::nullopt;
  const std::optional<double> number = parse_number(text);
  if (number && *number > 3e8 && *number < 1e14)
    return Moment{Moment::Kind::date, compact_date(*number).value_or(*number)};
  if (number && std::isfinite(*number) &&
      std::ranges::count(series_starts, Moment::Kind::date, &Moment::kind) == 0)
    return Moment{.seconds = *number};
  const std::optional<Moment> moment = parse_moment(text, DateOrder::day_first);
  if (moment && moment == parse_moment(text, DateOrder::month_first)) return moment;
  throw InputError(formatted("expected a date such as 2025-03-01 06:00, but found {}", excerpt(text)));
}

/// Refuses a series that lies far from the run's time, since the run would see only one of its readings.
void require_overlap_with_run(const std::string& file, Moment first, double last_seconds,
                              const std::optional<Moment>& start) {
  const double offset = time_offset(first, start);
  const bool starts_far_away = first.kind == Moment::Kind::elapsed && offset == 0 &&
                               (!start || start->kind != Moment::Kind::elapsed) &&
                               first.seconds > std::max(1e4, 100 * (last_seconds - first.seconds));
  if (!starts_far_away && last_seconds >= offset) return;
  throw InputError(formatted(
      "{} runs from {} to {}, but the run starts at {}; set start_time to the moment at which it should",
      file, moment_text(first), moment_text({first.kind, last_seconds}), moment_text({first.kind, offset})));
}

}  // namespace

Point to_simulation_position(Point given, const Georeference* terrain) {
  if (terrain == nullptr) return given;
  const auto& [x, y] = terrain->extent;
  // Coordinates that land near the terrain when read as degrees are almost surely degrees.
  const double reach = std::max({x.width(), y.width(), 1e5});
  const Rectangle near{{x.low - reach, x.high + reach}, {y.low - reach, y.high + reach}};
  const auto as_degrees = [terrain](Point position) {
    return (globe.contains(position) ? terrain->from_degrees(position) : std::nullopt)
        .value_or(Point{NAN, NAN});
  };
  const Point position = as_degrees(given);
  if (!terrain->extent.contains(position) && terrain->extent.contains(as_degrees({given.y, given.x})))
    throw InputError(
        formatted("({}, {}) seems to be in degrees with the latitude first; write the longitude first",
                  given.x, given.y));
  if (near.contains(position)) return position;
  const Point own = terrain->from_file_coordinates(given);
  return !terrain->in_degrees && !terrain->extent.contains(given) && near.contains(own) ? own : given;
}

std::string outside_text(Point given, const Region& region) {
  const Georeference* terrain = region.georeference.get();
  const bool is_in_degrees = terrain != nullptr && terrain->in_degrees && globe.contains(given);
  const auto [x, y] = is_in_degrees ? Rectangle{{terrain->corner.x, terrain->at({1, 1}).x},
                                                {terrain->corner.y, terrain->at({1, 1}).y}}
                                    : region.extent;
  const bool lacks_system = terrain != nullptr && !terrain->in_degrees && terrain->system.empty() &&
                            globe.contains(given) && !globe.overlaps(region.extent);
  return formatted("is outside the grid, which spans x {:.9g} to {:.9g} and y {:.9g} to {:.9g}{}", x.low,
                   x.high, y.low, y.high,
                   is_in_degrees
                       ? " in degrees"
                       : (lacks_system ? ". For degrees, the terrain must name its coordinate system" : ""));
}

WaterTables::WaterTables(const WaterSettings& settings, Definitions& definitions, const Domain& domain,
                         std::span<const double> bed) {
  const std::array sides{std::pair(settings.left, "left"), std::pair(settings.right, "right"),
                         std::pair(settings.bottom, "bottom"), std::pair(settings.top, "top")};
  const auto* side = std::ranges::find(sides, Boundary::wave, [](const auto& each) { return each.first; });
  const std::optional<Samples> levels = with_error_key("wave", [&] { return read_wave(settings); });
  if (!levels && side != sides.end())
    throw InputError(side->second, "a wave boundary needs a time–level file: set 'wave' first");
  with_error_key("gauges", [&] {
    const NumberTable table = read_gauges(settings, definitions);
    gauges = gauges_from(table, definitions.region.value_or(Region{}), domain, bed);
    table.report_to(reports, "gauges");
  });
  const NumberTable records = with_error_key("measured", [&] { return read_measured(settings, gauges); });
  records.report_to(reports, "measured");

  std::vector<Moment> series_starts = first_moments(definitions);
  if (levels) series_starts.push_back({levels->time_kind, levels->times.front()});
  const Moment first_record =
      records.rows() > 0 ? Moment{records.columns[0].time_kind, records.at(0, 0)} : Moment{};
  // Measurements drive nothing, so they set the start only if nothing else does.
  if (!usual_start(series_starts)) series_starts.push_back(first_record);
  definitions.start =
      with_error_key("start_time", [&] { return stated_start(trimmed(settings.start_time), series_starts); });
  if (!definitions.start) definitions.start = usual_start(series_starts);
  if (definitions.start)
    reports.push_back({"start_time", formatted("The run starts at {}.", moment_text(*definitions.start))});

  const auto check = [&](const std::string& key, const std::string& file, const Samples& series) {
    with_error_key(key, [&] {
      require_overlap_with_run(file, {series.time_kind, series.times.front()}, series.times.back(),
                               definitions.start);
    });
  };
  for (const DataFile& file : definitions.files) {
    if (const auto series = file.reader->last_read(file); series && file.kind == DataFile::Kind::series)
      check(file.key(), file.path, *series);
  }
  if (levels) {
    check("wave", settings.wave.path, *levels);
    reports.insert(reports.begin(), {"wave", levels->report.text, levels->report.columns});
    const double offset = time_offset({levels->time_kind, levels->times.front()}, definitions.start);
    for (std::size_t i = 0; i < levels->times.size() && side != sides.end(); ++i)
      wave.push_back({levels->times[i] - offset, levels->values[i]});
  }
  for (std::size_t row = 0; row < records.rows(); ++row) {
    std::vector<double>& own = measured.emplace_back();
    for (const ParsedColumn& column : records.columns) own.push_back(column.values[row]);
    own.front() -= time_offset(first_record, definitions.start);
  }
}

}  // namespace warpglass::shallow_water
