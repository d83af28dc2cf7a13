// The geometry of a map: the smooth part of the lens, the map's pixels, and the lattice of rays between them.
#pragma once

#include "compute/simulations/astronomy/microlensing/settings.h"

namespace warpglass::microlensing {

struct PointMass {
  double x, y, mass;
};

struct LensPlane {
  /// Throws InputError for a critical lens, unless max_stretch caps it.
  explicit LensPlane(const LensSettings& settings);

  /// The lens equation, by a direct sum in double.
  [[nodiscard]] Point source_of(Point ray, std::span<const PointMass> stars) const;
  [[nodiscard]] Point in_pixels(Point source) const {
    return {(source.x - map.x.low) * pixels_per_unit, (source.y - map.y.low) * pixels_per_unit};
  }
  [[nodiscard]] double rays() const { return columns * rows; }

  Point jacobian;    ///< The diagonal of the Jacobian matrix without the stars: 1 − κₛ ± γ.
  Point half_sides;  ///< Half the width and height of the shooting rectangle.
  bool capped;       ///< Whether max_stretch has made the rectangle smaller than the lens needs.
  Rectangle whole;   ///< The map, at a zoom of 1.
  Rectangle map;
  /// Rays outside this part of the lens plane bring a zoomed map under 0.1% of its light.
  Rectangle contributing;
  int pixels;
  double pixels_per_unit;
  double spacing;        ///< The distance between neighbouring rays.
  double columns, rows;  ///< The lattice's size. Both are even whole numbers.
};

/// How far outside the map rays are aimed: the stated margin, or more for heavy stars.
double margin_of(const LensSettings& settings);
/// How much larger the shooting rectangle is than the map along one axis: 1/|eigenvalue|, or `max_stretch` if
/// that is set and less. Throws InputError if it is infinite.
double stretch_for(const LensSettings& settings, double eigenvalue);

/// The part of `whole` that a zoom shows. The centre is moved if need be, to keep it inside.
Rectangle zoomed(Rectangle whole, double zoom, Point centre);

}  // namespace warpglass::microlensing
