// Chooses the launch angles and the stops, and launches the three kernels: trace, count caustics, and sum.
#include "compute/simulations/acoustics/tracer.h"

#include <cmath>
#include <numbers>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/device/launch.h"

namespace warpglass::acoustics {
namespace {

constexpr double degree = std::numbers::pi / 180;

/// About how often a ray that leaves at this angle crosses the water, before it is spent or leaves the
/// section.
double crossings(const Ocean& ocean, double angle) {
  const double in_section =
      ocean.reach.width() * std::tan(angle) / std::max(ocean.shallowest, ocean.extent.y.high / 20);
  const double kept = phasor_power(rayleigh_reflection(
      ocean.sediment, static_cast<float>(ocean.speed_range.low), static_cast<float>(std::sin(angle))));
  return kept < 1 ? std::min(in_section, 2 + 2 * std::log(FAINTEST_RAY) / std::log(kept)) : in_section;
}

/// The angle between neighbouring rays that gives a converged answer.
double converged_spacing(const AcousticSettings& settings, const Ocean& ocean, double angle) {
  // A beam must be narrower than a Fresnel zone, and a steep one must not stretch over too many depths.
  const double wavelength = ocean.speed_range.low / settings.frequency;
  const double widest = std::min({2e-3, std::sqrt(wavelength / (6 * settings.range)),
                                  settings.fan * degree / 200, 0.02 * std::cos(angle)});
  // Neighbours drift apart along a long waveguide, and each bounce on an uneven bed parts them further.
  const double drift =
      std::sqrt(std::max(ocean.reach.width() / ocean.extent.y.high / 25, 1.0)) * (1 + ocean.bed_turning);
  const double usual = widest / std::min(drift, 10.0);
  // Refraction traps the nearly level rays in ducts, which fold them again and again.
  const double trapped = std::acos(std::min(ocean.speed_range.low / ocean.speed_range.high, 1.0));
  const double in_ducts = trapped > 0 ? usual * std::clamp(0.5 * angle / trapped, 0.06, 1.0) : usual;
  // Neighbours must never be two bounces apart.
  return std::min(in_ducts,
                  0.3 * (std::sin(angle) + 1e-9) * std::cos(angle) / (crossings(ocean, angle) + 1e-9));
}

/// A given number of beams is spread in the same proportions as the converged number.
std::vector<double> launch_angles(const AcousticSettings& settings, const Ocean& ocean) {
  constexpr int pieces = 1024;
  const double piece = settings.fan * degree / pieces;
  std::vector<double> rays_below{0};
  for (int i = 0; i < pieces; ++i)
    rays_below.push_back(rays_below.back() + piece / converged_spacing(settings, ocean, (i + 0.5) * piece));
  const double wanted = settings.beams > 0 ? std::max(settings.beams, 2) : 2 * std::ceil(rays_below.back());
  if (wanted > max_beams)
    throw InputError("fan", formatted("a converged answer would take {:.0f} beams, and there may be {}. "
                                      "Narrow the fan, shorten the range, "
                                      "or set beams for a rougher answer",
                                      wanted, max_beams));
  std::vector<double> angles;
  for (int ray = 0; ray < wanted; ++ray) {
    const double place = (2 * ray + 1 - wanted) / (wanted - 1) * rays_below.back();
    const auto above = std::lower_bound(rays_below.begin() + 1, rays_below.end() - 1, std::abs(place));
    const double within = Interval{above[-1], *above}.fraction_of(std::abs(place));
    angles.push_back(
        std::copysign((static_cast<double>(above - rays_below.begin() - 1) + within) * piece, place));
  }
  return angles;
}

/// Thorp's absorption by sea water, in nepers for each metre.
double thorp_absorption(double hertz) {
  const double f2 = hertz * hertz / 1e6;
  const double db_per_km = 3.3e-3 + 0.11 * f2 / (1 + f2) + 44 * f2 / (4100 + f2) + 3e-4 * f2;
  return db_per_km / (20'000 * std::numbers::log10e);
}

}  // namespace

Tracer::Tracer(Device& device, const AcousticSettings& settings, const Ocean& ocean)
    : device_(&device),
      settings_(settings),
      ocean_(&ocean),
      angles_(launch_angles(settings, ocean)),
      speeds_(device, ocean.speeds),
      scales_(device, ocean.scales),
      depths_(device, ocean.depths) {
  std::vector<float> powers;
  std::vector<float> spreads;
  for (std::size_t i = 1; i < angles_.size(); ++i) {
    powers.push_back(static_cast<float>(std::sin(angles_[i]) - std::sin(angles_[i - 1])));
    const auto held = std::ranges::lower_bound(ocean.narrow_ducts, std::max(-angles_[i - 1], angles_[i]), {},
                                               &NarrowDuct::launch_angle);
    spreads.push_back(held == ocean.narrow_ducts.end() ? 0 : static_cast<float>(held->spread));
  }
  spreads_ = Buffer<float>(device, spreads);
  powers_ = Buffer<float>(device, powers);
  records_ = Buffer<SoundRay>(device, Size{ray_count(), max_recorded_stops(ray_count())}.count());
  caustics_ = Buffer<int>(device, records_.size());
}

SoundSource Tracer::source_facing(int direction) const {
  return {static_cast<float>(settings_.source_range), static_cast<float>(direction),
          static_cast<float>(settings_.frequency),
          static_cast<float>(ocean_->speed_at({settings_.source_range, settings_.source_depth})),
          settings_.absorption == Absorption::thorp
              ? static_cast<float>(thorp_absorption(settings_.frequency))
              : 0};
}

std::vector<SoundRay> Tracer::launched_at(std::span<const double> angles) const {
  std::vector<SoundRay> rays(
      angles.size(),
      {.z = static_cast<float>(settings_.source_depth), .c = source_facing(1).speed, .gain = {1, 0}});
  for (std::size_t i = 0; i < angles.size(); ++i) rays[i].slope = static_cast<float>(std::tan(angles[i]));
  return rays;
}

/// A launch's records should stay in a CPU's cache, or give a GPU many lines to sum at once. Their size does
/// not depend on where the source is, so that each frame of a drag reuses the memory of the last.
int Tracer::max_recorded_stops(int rays) const {
  const int records = device_->processor() == Processor::discrete_gpu ? 1 << 22 : 1 << 17;
  return std::clamp(records / rays, 8, std::max(settings_.pixels.x, 400));
}

/// The busiest thread of a launch must not take so many steps that the display freezes.
int Tracer::stops_per_launch(int stop_count, int rays) const {
  double steps_per_crossing = 3;
  for (const float scale : ocean_->scales) steps_per_crossing += 1 / (scale * ocean_->grid.rows_per_metre);
  const double steps_per_stop =
      1 + steps_per_crossing * crossings(*ocean_, settings_.fan * degree) / stop_count;
  return std::clamp(static_cast<int>(Device::max_work_per_thread / 16 / steps_per_stop), 1,
                    max_recorded_stops(rays));
}

void Tracer::plan(std::vector<PlacedLine> lines, std::vector<March>& marches) const {
  const double origin = settings_.source_range;
  std::ranges::stable_sort(lines, {},
                           [origin](const PlacedLine& each) { return std::abs(each.range - origin); });
  // Caustics are counted at stops, so there must be stops between lines that are far apart.
  const double longest =
      std::max(std::min({settings_.range / 399, ocean_->extent.y.high / 2, 251.0}), settings_.range / 1e5);
  for (const int direction : {1, -1}) {
    std::vector<RayStop> stops;
    std::vector<ReceiverLine> own;
    std::vector<int> first_lines;
    double reached = 0;
    for (auto [range, line] : lines) {
      const double x = direction * (range - origin);
      if (x < 1e-9 * settings_.range) continue;
      const int count = static_cast<int>(std::ceil((x - reached) / longest));
      for (int i = 1; i <= count; ++i) {
        stops.push_back({static_cast<float>(std::lerp(reached, x, 1.0 * i / count)),
                         static_cast<float>((x - reached) / count)});
        first_lines.push_back(static_cast<int>(own.size()));
      }
      reached = x;
      line.stop = static_cast<int>(stops.size()) - 1;
      line.x = static_cast<float>(x);
      line.bed_depth = ocean_->bed_at(range).depth;
      line.bed_tilt = static_cast<float>(direction) * ocean_->bed_at(range).slope;
      line.bed_sign = rayleigh_reflection(ocean_->sediment, source_facing(1).speed, 0).re;
      own.push_back(line);
    }
    if (own.empty()) continue;
    first_lines.push_back(static_cast<int>(own.size()));
    const bool has_columns =
        std::ranges::any_of(own, [](const ReceiverLine& line) { return line.count > 1; });
    const int lanes = has_columns && device_->processor() != Processor::cpu ? 32 : 1;
    March& march = marches.emplace_back();
    march.plan = std::make_shared<const March::Plan>(
        March::Plan{source_facing(direction), std::move(first_lines), Buffer<RayStop>(*device_, stops),
                    Buffer<ReceiverLine>(*device_, own), lanes});
    *march.rays = Buffer<SoundRay>(*device_, launched_at(angles_));
    *march.caustics = Buffer<int>(*device_, angles_.size());
    march.caustics->zero();
  }
}

int Tracer::advance(March& march, int max_stops, Buffer<Phasor>& pressure) {
  const March::Plan& plan = *march.plan;
  const int rays = ray_count();
  const int first = march.next_stop;
  const int count =
      std::min({stops_per_launch(march.stop_count(), rays), max_stops, march.stop_count() - first});
  const int first_line = plan.first_lines[first];
  const int lines = plan.first_lines[first + count] - first_line;

  launch<trace_sound_rays>(*device_, {rays, 1}, ocean_->grid, speeds_, scales_, depths_, ocean_->sediment,
                           plan.source, plan.stops, first, count, rays, *march.rays, records_);
  launch<count_caustics>(*device_, {rays - 1, 1}, count, rays,
                         static_cast<float>(3e-7 * ocean_->extent.y.high), records_, *march.caustics,
                         caustics_);
  launch<sum_hat_beams>(*device_, {lines * plan.lanes, 1}, plan.source, plan.lines, first_line, plan.lanes,
                        first, rays, records_, powers_, spreads_, caustics_,
                        settings_.sum == BeamSum::coherent ? 1 : 0, pressure);
  march.next_stop += count;
  return count;
}

double Tracer::torn_fraction(const March& march) const {
  const std::vector<SoundRay> rays = march.rays->download();
  double all = 0;
  double torn = 0;
  for (std::size_t i = 1; i < rays.size(); ++i) {
    const SoundRay& a = rays[i - 1];
    const SoundRay& b = rays[i];
    const auto power_of = [](const SoundRay& ray) { return ray.bounces < 0 ? 0 : phasor_power(ray.gain); };
    const double power = (angles_[i] - angles_[i - 1]) * std::cos(angles_[i]) * (power_of(a) + power_of(b));
    all += power;
    const bool diverges =
        a.bounces == b.bounces && std::abs(std::atan(a.slope) - std::atan(b.slope)) > 2 * degree;
    if (diverges || std::abs(a.bounces - b.bounces) > 1 || std::abs(a.z - b.z) > ocean_->extent.y.high / 2)
      torn += power;
  }
  return all > 0 ? torn / all : 0;
}

std::vector<RayPath> Tracer::paths() const {
  const int steepest =
      static_cast<int>(std::min(settings_.ray_fan, settings_.fan) / settings_.ray_spacing + 1e-9);
  std::vector<double> angles;
  for (int i = -steepest; i <= steepest; ++i) angles.push_back(i * settings_.ray_spacing * degree);
  const std::vector<SoundRay> launched = launched_at(angles);
  const int count = static_cast<int>(angles.size());
  const double origin = settings_.source_range;

  std::vector<RayPath> paths;
  for (const int direction : {1, -1}) {
    std::vector<double> ranges{origin};
    std::vector<RayStop> stops;
    for (int i = 0; i <= 400; ++i) {
      const double range = settings_.range * (direction > 0 ? i : 400 - i) / 400;
      if (direction * (range - origin) <= 0 || !ocean_->reach.contains(range)) continue;
      stops.push_back({static_cast<float>(std::abs(range - origin)),
                       static_cast<float>(std::abs(range - ranges.back()))});
      ranges.push_back(range);
    }
    if (stops.empty()) continue;
    const std::size_t first_path = paths.size();
    for (int ray = 0; ray < count; ++ray)
      paths.push_back({(ray - steepest) * settings_.ray_spacing, ranges, {launched[ray]}});

    const int stop_count = static_cast<int>(stops.size());
    const int fitting = stops_per_launch(stop_count, count);
    const Buffer<RayStop> own_stops(*device_, stops);
    Buffer<SoundRay> rays(*device_, launched);
    Buffer<SoundRay> records(*device_, Size{count, fitting}.count());
    for (int first = 0; first < stop_count; first += fitting) {
      const int taken = std::min(fitting, stop_count - first);
      launch<trace_sound_rays>(*device_, {count, 1}, ocean_->grid, speeds_, scales_, depths_,
                               ocean_->sediment, source_facing(direction), own_stops, first, taken, count,
                               rays, records);
      const std::vector<SoundRay> found = records.download(0, Size{count, taken}.count());
      for (std::size_t i = 0; i < found.size(); ++i)
        paths[first_path + i % count].records.push_back(found[i]);
    }
  }
  return paths;
}

Buffer<float> Tracer::speed_map() const {
  const Size size = settings_.pixels;
  Buffer<float> map(*device_, size.count());
  launch<sound_speed_map>(*device_, size, ocean_->grid, speeds_, depths_, size.x,
                          static_cast<float>(ocean_->extent.x.high / size.x),
                          static_cast<float>(ocean_->extent.y.high / size.y), map);
  return map;
}

}  // namespace warpglass::acoustics
