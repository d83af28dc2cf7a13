// Sizes the shooting rectangle, so that it holds nearly all the rays that can reach the map.
#include "compute/simulations/astronomy/microlensing/lens/lens_plane.h"

#include <cmath>

#include "compute/base/error.h"
#include "compute/simulations/astronomy/microlensing/lens/mass_distribution.h"

namespace warpglass::microlensing {
namespace {

/// The Jacobian's diagonal with the stars' mean deflection included. It has a zero on a critical curve of the
/// galaxy.
Point mean_jacobian(const LensSettings& settings) {
  return {std::abs(1 - settings.kappa + settings.gamma), std::abs(1 - settings.kappa - settings.gamma)};
}

/// The shooting rectangle that the galaxy's mean lens needs, before any listed stars enlarge it.
Point mean_half_sides(const LensSettings& settings) {
  const double reach = settings.width / 2 + margin_of(settings);
  const Point mean = mean_jacobian(settings);
  return {reach * stretch_for(settings, mean.x), reach * stretch_for(settings, mean.y)};
}

Point half_sides_for(const LensSettings& settings) {
  const Point mean = mean_half_sides(settings);
  return {std::max(mean.x, settings.min_half_sides.x), std::max(mean.y, settings.min_half_sides.y)};
}

/// The part of the lens plane whose rays matter to a zoomed map. It can only be bounded for random stars,
/// which are known to deflect like a uniform sheet on average.
Rectangle contributing_region(const LensSettings& settings, Rectangle map) {
  const bool is_random = settings.has_random_stars() && half_sides_for(settings) == mean_half_sides(settings);
  const double margin = settings.margin + 32 * typical_deflection(settings);
  const auto span = [&](Interval side, double eigenvalue) {
    if (!is_random || settings.zoom == 1 || std::abs(eigenvalue) < 1e-9)
      return Interval{-unlimited, unlimited};
    const double half = (side.width() / 2 + margin) / std::abs(eigenvalue);
    return Interval{side.at(0.5) / eigenvalue - half, side.at(0.5) / eigenvalue + half};
  };
  return {span(map.x, 1 - settings.kappa + settings.gamma), span(map.y, 1 - settings.kappa - settings.gamma)};
}

}  // namespace

double margin_of(const LensSettings& settings) {
  // Seven typical deflections keep about 99% of the light. A race only times its rays, so it needs no such
  // margin.
  return std::max(settings.margin, settings.race_stars > 0 ? 0 : 7 * typical_deflection(settings));
}

double stretch_for(const LensSettings& settings, double eigenvalue) {
  if (settings.max_stretch > 0)
    return std::min(1 / std::abs(eigenvalue), std::max(settings.max_stretch, 1.0));
  if (std::abs(eigenvalue) > 1e-6) return 1 / std::abs(eigenvalue);
  throw InputError("kappa",
                   "|1 − κ| equals |γ|, so light comes from infinitely far and the mean magnification is "
                   "infinite. Move κ or γ a little, or set most_stretch to leave the far light out");
}

LensPlane::LensPlane(const LensSettings& settings)
    : jacobian{1 - settings.kappa * settings.smooth + settings.gamma,
               1 - settings.kappa * settings.smooth - settings.gamma},
      half_sides(half_sides_for(settings)),
      capped(settings.max_stretch > 0 &&
             std::min(mean_jacobian(settings).x, mean_jacobian(settings).y) * settings.max_stretch <
                 1 - 1e-9),
      whole{{-settings.width / 2, settings.width / 2}, {-settings.width / 2, settings.width / 2}},
      map(zoomed(whole, settings.zoom, settings.centre)),
      contributing(contributing_region(settings, map)),
      pixels(settings.pixels),
      pixels_per_unit(settings.pixels * settings.zoom / settings.width),
      spacing(1 / (pixels_per_unit * std::sqrt(settings.rays))),
      columns(2 * std::ceil(half_sides.x / spacing)),
      rows(2 * std::ceil(half_sides.y / spacing)) {}

Point LensPlane::source_of(Point ray, std::span<const PointMass> stars) const {
  Point source{jacobian.x * ray.x, jacobian.y * ray.y};
  for (const PointMass& star : stars) {
    const double dx = ray.x - star.x;
    const double dy = ray.y - star.y;
    const double m_over_d2 = star.mass / (dx * dx + dy * dy + 1e-300);
    source = {source.x - m_over_d2 * dx, source.y - m_over_d2 * dy};
  }
  return source;
}

Rectangle zoomed(Rectangle whole, double zoom, Point centre) {
  const auto part_of = [zoom](Interval side, double middle) {
    const double half = side.width() / zoom / 2;
    middle = std::min(std::max(middle, side.low + half), side.high - half);
    return Interval{middle - half, middle + half};
  };
  return {part_of(whole.x, centre.x), part_of(whole.y, centre.y)};
}

}  // namespace warpglass::microlensing
