// Makes the tables of rays, receivers and plots, and draws the rays and the sea bed as strokes.
#include "compute/simulations/acoustics/outputs.h"

#include <cmath>
#include <complex>
#include <numbers>

#include "compute/base/format.h"

namespace warpglass::acoustics {
namespace {

const Quantity range_quantity{"range", "Range", "m"};
const Quantity depth_quantity{"depth", "Depth", "m"};

/// Lloyd's mirror: the source, less its image in the surface.
double lloyd_loss(const AcousticSettings& settings, double speed, Point at) {
  const auto wave_from = [&](double depth) {
    const double distance = std::hypot(at.x - settings.source_range, at.y - depth);
    return std::polar(1 / distance, 2 * std::numbers::pi * settings.frequency * distance / speed);
  };
  return -20 * std::log10(std::abs(wave_from(settings.source_depth) - wave_from(-settings.source_depth)));
}

/// Where a ray met the surface or the bed between two of its records, if it ran straight.
Point bounce_between(const Ocean& ocean, const RayPath& path, std::size_t i) {
  const SoundRay before = path.records[i - 1];
  const Interval ranges{path.ranges[i - 1], path.ranges[i]};
  const double slope = before.slope * std::abs(ranges.width());
  const bool at_surface = path.records[i].surface_bounces > before.surface_bounces && slope < 0;
  const Interval boundary =
      at_surface ? Interval{} : Interval{ocean.bed_at(ranges.low).depth, ocean.bed_at(ranges.high).depth};
  const double closing = slope - boundary.width();
  const double fraction = closing == 0 ? 0 : std::clamp((boundary.low - before.z) / closing, 0.0, 1.0);
  return {ranges.at(fraction), boundary.at(fraction)};
}

}  // namespace

Table transect_table(const AcousticSettings& settings, const Ocean& ocean, double depth,
                     std::span<const float> losses) {
  Table table{{"transect", "Loss", "dB"}, {{range_quantity}, {{"tl_db", "Rays", "dB"}}}};
  const bool is_lloyd = settings.bed == BedKind::absorbing && ocean.speed_range.empty() &&
                        ocean.grid.steepest_bed == 0 && settings.sum == BeamSum::coherent &&
                        settings.absorption == Absorption::none;
  if (is_lloyd) table.columns.push_back({.quantity = {"exact_db", "Exact", "dB"}, .reference = true});
  for (std::size_t i = 0; i < losses.size(); ++i) {
    const double range =
        ocean.extent.x.at((static_cast<double>(i) + 0.5) / static_cast<double>(losses.size()));
    table.columns[0].values.push_back(range);
    table.columns[1].values.push_back(losses[i] < SILENT_DB ? losses[i] : NAN);
    if (is_lloyd)
      table.columns[2].values.push_back(lloyd_loss(settings, ocean.speed_range.low, {range, depth}));
  }
  return table;
}

Table level_table(Table transect, double depth) {
  Table table{level_plot, std::move(transect.columns), Table::Plot::lines};
  table.quantity.label = formatted("Level, −loss, at {:.4g} m", depth);
  for (Column& column : std::span(table.columns).subspan(1)) {
    column.quantity.name = column.reference ? "exact_level_db" : "level_db";
    for (double& value : column.values) value = -value;
  }
  return table;
}

Table profile_table(const AcousticSettings& settings, const Ocean& ocean) {
  Table table{profile_plot, {{depth_quantity}, {{"sound_speed", "Sound speed", "m/s"}}}, Table::Plot::lines};
  constexpr int pieces = 500;
  for (int i = 0; i <= pieces; ++i) {
    const double depth = ocean.bed_at(settings.source_range).depth * (1.0 * i / pieces);
    table.columns[0].values.push_back(depth);
    table.columns[1].values.push_back(ocean.speed_at({settings.source_range, depth}));
  }
  const Point source{settings.source_depth, ocean.speed_at({settings.source_range, settings.source_depth})};
  table.shapes.strokes.push_back({source, source, Shapes::Tone::accent});
  return table;
}

Table receivers_table(std::span<const Point> receivers, std::span<const double> losses) {
  Table table{
      receivers_plot,
      {{range_quantity},
       {depth_quantity},
       {.quantity = {"tl_db", "Loss", "dB"}, .values = {losses.begin(), losses.end()}, .resolution = 0.01}},
      receivers.empty() ? Table::Plot::none : Table::Plot::text};
  for (const Point receiver : receivers) {
    table.columns[0].values.push_back(receiver.x);
    table.columns[1].values.push_back(receiver.y);
  }
  return table;
}

std::vector<Scalar> receiver_scalars(std::span<const double> losses) {
  std::vector<Scalar> scalars;
  double intensity = 0;
  int count = 0;
  for (const double loss : losses) {
    if (const std::size_t n = scalars.size() + 1; n <= 4)
      scalars.push_back({{formatted("tl_db_{}", n), formatted("Loss at receiver {}", n), "dB"}, loss});
    if (std::isnan(loss)) continue;
    intensity += std::pow(10, -loss / 10);
    ++count;
  }
  if (losses.size() > 1)
    scalars.push_back({{"mean_tl_db", "Mean loss", "dB"}, -10 * std::log10(intensity / count)});
  return scalars;
}

Table rays_table(const AcousticSettings& settings, const Ocean& ocean, std::span<const RayPath> paths) {
  Table table{{"rays", "Rays"},
              {{{"launch_degrees", "Launch angle", "°"}},
               {range_quantity},
               {depth_quantity},
               {{"time", "Travel time", "s"}},
               {{"bounces", "Bounces"}}}};
  const double speed = ocean.speed_at({settings.source_range, settings.source_depth});
  for (const RayPath& path : paths) {
    for (std::size_t i = 0; i < path.records.size(); ++i) {
      const SoundRay& ray = path.records[i];
      if (ray.bounces < 0 || phasor_power(ray.gain) < FAINTEST_RAY) break;
      const double time = std::abs(path.ranges[i] - settings.source_range) / speed +
                          (1.0 * ray.periods + ray.phase) / settings.frequency;
      const std::array<double, 5> row{path.launch_degrees, path.ranges[i], ray.z, time, 1.0 * ray.bounces};
      for (std::size_t column = 0; column < row.size(); ++column)
        table.columns[column].values.push_back(row.at(column));
    }
  }
  return table;
}

void draw_rays(Shapes& shapes, const Ocean& ocean, std::span<const RayPath> paths) {
  for (const RayPath& path : paths) {
    Point pen{path.ranges[0], path.records[0].z};
    const auto line_to = [&](Point to) {
      if (to != pen) shapes.strokes.push_back({std::exchange(pen, to), to, Shapes::Tone::faint});
    };
    for (std::size_t i = 1; i < path.records.size(); ++i) {
      const SoundRay& ray = path.records[i];
      const Point here{path.ranges[i], ray.z};
      if (ray.bounces != path.records[i - 1].bounces) line_to(bounce_between(ocean, path, i));
      // A ray is drawn until it has lost 20 dB.
      if (ray.bounces < 0 || phasor_power(ray.gain) < 0.01F) break;
      // Each stroke costs time to draw, so one goes on for as long as the ray keeps close to it.
      const double straying = std::abs(pen.y + ray.slope * std::abs(here.x - pen.x) - here.y);
      const bool is_last = i + 1 == path.records.size() || phasor_power(path.records[i + 1].gain) < 0.01F;
      if (straying > ocean.extent.y.high / 1000 || is_last) line_to(here);
    }
  }
}

void draw_scenery(Shapes& shapes, const AcousticSettings& settings, const Ocean& ocean,
                  std::span<const Point> receivers, double plotted_depth) {
  const auto bed_at = [&](double fraction) {
    return Point{ocean.extent.x.at(fraction),
                 std::max(ocean.bed_at(ocean.extent.x.at(fraction)).depth, 0.0F)};
  };
  const int pieces = ocean.grid.steepest_bed > 0 ? 500 : 1;
  for (int i = 0; i < pieces && (pieces > 1 || settings.bed != BedKind::absorbing); ++i)
    shapes.strokes.push_back({bed_at(1.0 * i / pieces), bed_at((i + 1.0) / pieces), Shapes::Tone::plain});
  for (const Interval beyond : {Interval{0, ocean.reach.low}, Interval{ocean.reach.high, settings.range}}) {
    if (!beyond.empty() && ocean.min_depth > 0)
      shapes.labels.push_back({{beyond.at(0.5), ocean.extent.y.at(0.5)}, "Too shallow for rays"});
  }
  for (const Interval tick : {Interval{0, 0.015}, Interval{0.985, 1}})
    shapes.strokes.push_back({{ocean.extent.x.at(tick.low), plotted_depth},
                              {ocean.extent.x.at(tick.high), plotted_depth},
                              Shapes::Tone::accent});
  for (std::size_t i = 0; i < receivers.size(); i += 1 + receivers.size() / 1000)
    shapes.strokes.push_back({receivers[i], receivers[i], Shapes::Tone::plain});
  const Point source{settings.source_range, settings.source_depth};
  shapes.strokes.push_back({source, source, Shapes::Tone::accent});
}

}  // namespace warpglass::acoustics
