#include "compute/simulations/astronomy/microlensing/lens_plane.h"

#include <cmath>

#include "compute/base/error.h"
#include "compute/simulations/astronomy/microlensing/masses.h"

namespace warpglass::microlensing {
namespace {

/// The stars' mean pull is part of it. It vanishes on a critical curve of the galaxy.
Point mean_stretch(const LensSettings& settings) {
  return {std::abs(1 - settings.kappa + settings.gamma), std::abs(1 - settings.kappa - settings.gamma)};
}

/// That which the galaxy's own lens calls for.
Point mean_half_sides(const LensSettings& settings) {
  const double reach = settings.width / 2 + margin_of(settings);
  const Point mean = mean_stretch(settings);
  return {reach * inverse_stretch(settings, mean.x), reach * inverse_stretch(settings, mean.y)};
}

Point half_sides_for(const LensSettings& settings) {
  const Point mean = mean_half_sides(settings);
  return {std::max(mean.x, settings.least_half_sides.x), std::max(mean.y, settings.least_half_sides.y)};
}

/// Only random stars are known to pull like a sheet.
Rectangle worthwhile_for(const LensSettings& settings, Rectangle map) {
  const bool is_random = settings.has_random_stars() && half_sides_for(settings) == mean_half_sides(settings);
  const double margin = settings.margin + 32 * scatter_of(settings);
  const auto span = [&](Interval side, double stretch) {
    if (!is_random || settings.zoom == 1 || std::abs(stretch) < 1e-9) return Interval{-unlimited, unlimited};
    const double half = (side.width() / 2 + margin) / std::abs(stretch);
    return Interval{side.at(0.5) / stretch - half, side.at(0.5) / stretch + half};
  };
  return {span(map.x, 1 - settings.kappa + settings.gamma), span(map.y, 1 - settings.kappa - settings.gamma)};
}

}  // namespace

double margin_of(const LensSettings& settings) {
  // Seven times their scatter keeps about 99% of the light. A race only times its rays.
  return std::max(settings.margin, settings.race_stars > 0 ? 0 : 7 * scatter_of(settings));
}

double inverse_stretch(const LensSettings& settings, double stretch) {
  if (settings.max_stretch > 0) return std::min(1 / std::abs(stretch), std::max(settings.max_stretch, 1.0));
  if (std::abs(stretch) > 1e-6) return 1 / std::abs(stretch);
  throw InputError("kappa",
                   "|1 − κ| equals |γ|, so light comes from infinitely far and the mean magnification is "
                   "infinite. Move κ or γ a little, or set most_stretch to leave the far light out");
}

LensPlane::LensPlane(const LensSettings& settings)
    : stretch{1 - settings.kappa * settings.smooth + settings.gamma,
              1 - settings.kappa * settings.smooth - settings.gamma},
      half_sides(half_sides_for(settings)),
      capped(settings.max_stretch > 0 &&
             std::min(mean_stretch(settings).x, mean_stretch(settings).y) * settings.max_stretch < 1 - 1e-9),
      whole{{-settings.width / 2, settings.width / 2}, {-settings.width / 2, settings.width / 2}},
      map(zoomed(whole, settings.zoom, settings.centre)),
      worthwhile(worthwhile_for(settings, map)),
      pixels(settings.pixels),
      pixels_per_unit(settings.pixels * settings.zoom / settings.width),
      spacing(1 / (pixels_per_unit * std::sqrt(settings.rays))),
      columns(2 * std::ceil(half_sides.x / spacing)),
      rows(2 * std::ceil(half_sides.y / spacing)) {}

Point LensPlane::source_of(Point ray, std::span<const PointMass> stars) const {
  Point source{stretch.x * ray.x, stretch.y * ray.y};
  for (const PointMass& star : stars) {
    const double dx = ray.x - star.x;
    const double dy = ray.y - star.y;
    const double pull = star.mass / (dx * dx + dy * dy + 1e-300);
    source = {source.x - pull * dx, source.y - pull * dy};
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
