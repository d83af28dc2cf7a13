// Converts between positions and directions, and makes or tests points in a box or a cap.
#include "compute/simulations/astronomy/correlation/survey/sky.h"

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/device/random_kernels.h"

namespace warpglass::correlation {

Point3 direction_of(SkyPosition position) {
  const double across = std::cos(position.dec * degree);
  return {across * std::cos(position.ra * degree), across * std::sin(position.ra * degree),
          std::sin(position.dec * degree)};
}

SkyPosition sky_position_of(Point3 towards) {
  const auto [x, y, z] = towards;
  const double ra = std::atan2(y, x) / degree;
  return {ra < 0 ? ra + 360 : ra, std::atan2(z, std::sqrt(x * x + y * y)) / degree};
}

double chord_of(double degrees) { return 2 * std::sin(degrees * degree / 2); }
double degrees_of_chord(double chord) { return 2 * std::asin(std::min(chord / 2, 1.0)) / degree; }

Compass::Compass(SkyPosition position)
    : west{std::sin(position.ra * degree), -std::cos(position.ra * degree), 0},
      north(direction_of({position.ra, position.dec + 90})) {}

Point3 offset_direction(Point3 centre, double radians, double bearing) {
  const Compass compass(sky_position_of(centre));
  return std::cos(radians) * centre +
         std::sin(radians) * (std::cos(bearing) * compass.north - std::sin(bearing) * compass.west);
}

Rectangle bounding_box(std::span<const SkyPosition> positions) {
  // The widest gap in RA, to a degree, is what the box leaves out.
  std::array<bool, 360> is_taken{};
  for (const SkyPosition& position : positions)
    is_taken.at(static_cast<std::size_t>(position.ra) % 360) = true;
  int cut = 0;
  for (int ra = 0, gap = 0, widest = 0; ra < 720; ++ra) {
    gap = is_taken.at(ra % 360) ? 0 : gap + 1;
    if (gap > widest) std::tie(widest, cut) = std::pair(gap, ra % 360);
  }
  Rectangle box{{unlimited, -unlimited}, {unlimited, -unlimited}};
  for (const SkyPosition& position : positions) {
    const double ra = position.ra < cut ? position.ra + 360 : position.ra;
    box = {{std::min(box.x.low, ra), std::max(box.x.high, ra)},
           {std::min(box.y.low, position.dec), std::max(box.y.high, position.dec)}};
  }
  if (box.x.high > 360) box.x = {box.x.low - 360, box.x.high - 360};
  return box;
}

double uniform_random(int seed, std::size_t point, unsigned stream) {
  return (random_bits(seed, static_cast<unsigned>(point), stream) + 0.5) / 4294967296.0;
}

Footprint::Footprint(const CorrelationSettings& settings, std::span<const SkyPosition> catalogue)
    : is_cap_(settings.footprint == FootprintShape::cap),
      box_(catalogue.empty() ? Rectangle{{165, 195}, {-10, 10}} : bounding_box(catalogue)),
      centre_(direction_of({settings.centre.x, settings.centre.y})),
      radius_degrees_(settings.radius_degrees) {
  if (!settings.ra.empty()) box_.x = settings.ra;
  if (!settings.dec.empty()) box_.y = settings.dec;
  if (box_.x.width() > 360)
    throw InputError("ra", formatted("the box is {}° wide, which is more than the sky", box_.x.width()));
  if (is_cap_ && std::abs(settings.centre.y) > 90)
    throw InputError("centre", formatted("a declination of {}° is beyond ±90°", settings.centre.y));
}

Interval Footprint::sines() const { return {std::sin(box_.y.low * degree), std::sin(box_.y.high * degree)}; }

double Footprint::steradians() const {
  return is_cap_ ? std::numbers::pi * std::pow(chord_of(radius_degrees_), 2)
                 : box_.x.width() * degree * sines().width();
}

Point3 Footprint::at(double first, double second) const {
  if (is_cap_)
    return offset_direction(centre_, 2 * std::asin(std::sqrt(first) * chord_of(radius_degrees_) / 2),
                            2 * std::numbers::pi * second);
  return direction_of({box_.x.at(first), std::asin(sines().at(second)) / degree});
}

Point Footprint::fractions_of(Point3 direction) const {
  if (is_cap_) {
    const Compass compass(sky_position_of(centre_));
    const double bearing = std::atan2(-dot(direction, compass.west), dot(direction, compass.north)) / degree;
    return {std::pow(length(direction - centre_) / chord_of(radius_degrees_), 2),
            std::fmod(bearing + 360, 360) / 360};
  }
  const auto fraction = [](double offset, double width) { return width > 0 ? offset / width : 0; };
  return {fraction(std::fmod(sky_position_of(direction).ra - box_.x.low + 1080 + 1e-9, 360), box_.x.width()),
          fraction(direction.z - sines().low, sines().width())};
}

bool Footprint::contains(Point3 direction) const {
  constexpr double rounding = 1e-9;
  if (is_cap_) return length(direction - centre_) <= chord_of(radius_degrees_) + rounding * degree;
  const auto [ra, dec] = sky_position_of(direction);
  return std::fmod(ra - box_.x.low + rounding + 1080, 360) <= box_.x.width() + 2 * rounding &&
         dec >= box_.y.low - rounding && dec <= box_.y.high + rounding;
}

double Footprint::empty_fraction(std::span<const Point3> directions) const {
  const auto side_for = [&](double points_per_cell, double most) {
    return std::clamp(std::floor(std::sqrt(static_cast<double>(directions.size()) / points_per_cell)), 1.0,
                      most);
  };
  // A small catalogue gets cells with fewer points, or it would have too few cells to show anything.
  const double side = std::max(side_for(30, 32), side_for(6, 4));
  const double by_chance = side > side_for(30, 32) ? 0.35 : 0;
  const auto cell_of = [side](double fraction) {
    return std::clamp(std::floor(side * fraction), 0.0, side - 1);
  };
  std::vector<bool> is_empty(static_cast<std::size_t>(side * side), true);
  for (const Point3 direction : directions) {
    const Point fractions = fractions_of(direction);
    is_empty[static_cast<std::size_t>(side * cell_of(fractions.y) + cell_of(fractions.x))] = false;
  }
  const double fraction =
      static_cast<double>(std::count(is_empty.begin(), is_empty.end(), true)) / (side * side);
  return fraction > by_chance ? fraction : 0;
}

}  // namespace warpglass::correlation
