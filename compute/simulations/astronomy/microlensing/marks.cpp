#include "compute/simulations/astronomy/microlensing/marks.h"

#include <numbers>

namespace warpglass::microlensing {
namespace {

/// Only the part of it that lies inside.
void add_stroke(Shapes& shapes, Rectangle inside, Point from, Point to, Shapes::Tone tone) {
  Interval kept{0, 1};
  for (const auto& [side, path] :
       {std::pair(inside.x, Interval{from.x, to.x}), std::pair(inside.y, Interval{from.y, to.y})}) {
    if (path.width() == 0 && !side.contains(path.low)) return;
    if (path.width() == 0) continue;
    const double one = path.fraction_of(side.low);
    const double other = path.fraction_of(side.high);
    kept = {std::max(kept.low, std::min(one, other)), std::min(kept.high, std::max(one, other))};
  }
  const Rectangle path{{from.x, to.x}, {from.y, to.y}};
  if (!kept.empty())
    shapes.strokes.push_back({path.at({kept.low, kept.low}), path.at({kept.high, kept.high}), tone});
}

void add_ring(Shapes& shapes, Rectangle inside, Point centre, double radius, Shapes::Tone tone) {
  constexpr int sides = 32;
  const auto corner = [&](int k) {
    const double angle = 2 * std::numbers::pi * k / sides;
    return Point{centre.x + radius * std::cos(angle), centre.y + radius * std::sin(angle)};
  };
  for (int k = 0; k < sides; ++k) add_stroke(shapes, inside, corner(k), corner(k + 1), tone);
}

/// More than a few thousand would hide the picture.
void add_stars(Shapes& shapes, Rectangle inside, std::span<const PointMass> stars) {
  const auto is_seen = [&](const PointMass& star) {
    return star.mass > 0 && inside.contains({star.x, star.y});
  };
  const auto seen = std::ranges::count_if(stars, is_seen);
  for (const PointMass& star : stars) {
    if (seen <= 4000 && is_seen(star))
      shapes.strokes.push_back(
          {{star.x, star.y}, {star.x, star.y}, seen > 200 ? Shapes::Tone::faint : Shapes::Tone::plain});
  }
}

}  // namespace

Shapes marks_on_map(const LensMoment& moment, Rectangle extent, bool shows_source) {
  Shapes shapes;
  if (moment.has_stars_on_map()) add_stars(shapes, extent, *moment.stars);
  if (!moment.track.empty()) {
    add_stroke(shapes, extent, moment.track.front(), moment.track.back(), Shapes::Tone::plain);
    add_ring(shapes, extent, moment.track.front(), extent.x.width() / 130, Shapes::Tone::plain);
    add_stroke(shapes, extent, moment.track.back(), moment.track.back(), Shapes::Tone::plain);
  }
  if (!shows_source) return shapes;
  const Point source = moment.settings.source;
  add_ring(shapes, extent, source, std::max(moment.settings.source_size, extent.x.width() / 70),
           Shapes::Tone::accent);
  if (extent.contains(source))
    shapes.labels.push_back({{source.x, source.y + extent.y.width() / 100}, "Source"});
  return shapes;
}

Shapes marks_on_image_plane(const LensMoment& moment, const ImagePlane& plane,
                            std::span<const LensImage> images) {
  const Rectangle extent = plane.field().extent;
  Shapes shapes{plane.critical_curves()};
  // Loops of a pixel or two are only noise.
  if (shapes.strokes.size() > plane.field().size.count() / 8) shapes.strokes.clear();
  add_stars(shapes, extent, *moment.stars);
  const std::vector<Shapes::Stroke> outlines =
      plane.outlines_of(moment.settings.source, moment.settings.source_size);
  shapes.strokes.insert(shapes.strokes.end(), outlines.begin(), outlines.end());
  // An image that would be too small to see gets a ring, whose area goes with its brightness.
  const double pixel = extent.x.width() / 500;
  for (const auto& [at, magnification] : images) {
    const double root = std::sqrt(std::abs(magnification));
    if (root > 0.14 && moment.settings.source_size < 4 * pixel)
      add_ring(shapes, extent, at, pixel * std::min(2 + 6 * root, 24.0), Shapes::Tone::accent);
  }
  return shapes;
}

}  // namespace warpglass::microlensing
