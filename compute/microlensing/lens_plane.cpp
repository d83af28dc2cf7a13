#include "compute/microlensing/lens_plane.h"

#include <cmath>

#include "compute/microlensing/masses.h"

namespace warpglass {
namespace {

/// The stars' mean pull is part of it. It vanishes on a critical curve of the galaxy.
Point mean_stretch(const LensSettings& settings) {
  return {std::abs(1 - settings.kappa + settings.gamma), std::abs(1 - settings.kappa - settings.gamma)};
}

Point half_sides_for(const LensSettings& settings) {
  const double reach = settings.width / 2 + settings.margin;
  const Point mean = mean_stretch(settings);
  return {reach * std::min(1 / mean.x, settings.most_stretch),
          reach * std::min(1 / mean.y, settings.most_stretch)};
}

/// Only random stars are known to pull like a sheet.
Rectangle worthwhile_for(const LensSettings& settings, Rectangle map) {
  const bool is_random = settings.stars.source == Value::List{} || settings.stars.source == "";
  const double margin = settings.margin + 32 * scatter_of(settings);
  const auto span = [&](Interval side, double stretch) {
    if (!is_random || settings.zoom == 1 || std::abs(stretch) < 1e-9) return Interval{-unlimited, unlimited};
    const double half = (side.width() / 2 + margin) / std::abs(stretch);
    return Interval{side.at(0.5) / stretch - half, side.at(0.5) / stretch + half};
  };
  return {span(map.x, 1 - settings.kappa + settings.gamma), span(map.y, 1 - settings.kappa - settings.gamma)};
}

}  // namespace

LensPlane::LensPlane(const LensSettings& settings)
    : stretch{1 - settings.kappa * settings.smooth + settings.gamma,
              1 - settings.kappa * settings.smooth - settings.gamma},
      half_sides(half_sides_for(settings)),
      capped(std::min(mean_stretch(settings).x, mean_stretch(settings).y) * settings.most_stretch < 1 - 1e-9),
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

}  // namespace warpglass
