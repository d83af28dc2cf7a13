// Draws the stars, the track, the source, its images and the critical curves over the two planes.
#include <numbers>

#include "compute/simulations/astronomy/microlensing/outputs/outputs.h"

namespace warpglass::microlensing {
namespace {

/// Adds the part of a line that lies inside `clip`.
void add_stroke(Shapes& shapes, Rectangle clip, Point from, Point to, Shapes::Tone tone) {
  Interval kept{0, 1};
  for (const auto& [side, path] :
       {std::pair(clip.x, Interval{from.x, to.x}), std::pair(clip.y, Interval{from.y, to.y})}) {
    if (path.width() == 0 && !side.contains(path.low)) return;
    if (path.width() == 0) continue;
    const double enters = path.fraction_of(side.low);
    const double leaves = path.fraction_of(side.high);
    kept = {std::max(kept.low, std::min(enters, leaves)), std::min(kept.high, std::max(enters, leaves))};
  }
  const Rectangle path{{from.x, to.x}, {from.y, to.y}};
  if (!kept.empty())
    shapes.strokes.push_back({path.at({kept.low, kept.low}), path.at({kept.high, kept.high}), tone});
}

void add_ring(Shapes& shapes, Rectangle clip, Point centre, double radius, Shapes::Tone tone) {
  constexpr int sides = 32;
  const auto corner = [&](int k) {
    const double angle = 2 * std::numbers::pi * k / sides;
    return Point{centre.x + radius * std::cos(angle), centre.y + radius * std::sin(angle)};
  };
  for (int k = 0; k < sides; ++k) add_stroke(shapes, clip, corner(k), corner(k + 1), tone);
}

/// Draws no stars if there are more than a few thousand, since they would hide the picture.
void add_stars(Shapes& shapes, Rectangle clip, std::span<const PointMass> stars) {
  const auto is_visible = [&](const PointMass& star) {
    return star.mass > 0 && clip.contains({star.x, star.y});
  };
  const auto visible = std::ranges::count_if(stars, is_visible);
  for (const PointMass& star : stars) {
    if (visible <= 4000 && is_visible(star))
      shapes.strokes.push_back(
          {{star.x, star.y}, {star.x, star.y}, visible > 200 ? Shapes::Tone::faint : Shapes::Tone::plain});
  }
}

}  // namespace

Shapes overlay_on_map(const MapDetails& details, Rectangle extent, bool shows_source) {
  Shapes shapes;
  if (details.has_stars_on_map()) add_stars(shapes, extent, *details.stars);
  if (!details.track.empty()) {
    add_stroke(shapes, extent, details.track.front(), details.track.back(), Shapes::Tone::plain);
    add_ring(shapes, extent, details.track.front(), extent.x.width() / 130, Shapes::Tone::plain);
    add_stroke(shapes, extent, details.track.back(), details.track.back(), Shapes::Tone::plain);
  }
  if (!shows_source) return shapes;
  const Point source = details.settings.source;
  add_ring(shapes, extent, source, std::max(details.settings.source_size, extent.x.width() / 70),
           Shapes::Tone::accent);
  if (extent.contains(source))
    shapes.labels.push_back({{source.x, source.y + extent.y.width() / 100}, "Source"});
  return shapes;
}

Shapes overlay_on_image_plane(const MapDetails& details, const ImagePlane& plane,
                              std::span<const LensImage> images) {
  const Rectangle extent = plane.field().extent;
  Shapes shapes{plane.critical_curves()};
  // If the critical curves are this dense, they are loops of a pixel or two, and only noise.
  if (shapes.strokes.size() > plane.field().size.count() / 8) shapes.strokes.clear();
  add_stars(shapes, extent, *details.stars);
  const std::vector<Shapes::Stroke> outlines =
      plane.outlines_of(details.settings.source, details.settings.source_size);
  shapes.strokes.insert(shapes.strokes.end(), outlines.begin(), outlines.end());
  // An image that is too small to see gets a ring, whose area grows with its brightness.
  const double pixel = extent.x.width() / 500;
  for (const auto& [at, magnification] : images) {
    const double root = std::sqrt(std::abs(magnification));
    if (root > 0.14 && details.settings.source_size < 4 * pixel)
      add_ring(shapes, extent, at, pixel * std::min(2 + 6 * root, 24.0), Shapes::Tone::accent);
  }
  return shapes;
}

}  // namespace warpglass::microlensing
