#pragma once

#include "compute/simulations/astronomy/microlensing/settings.h"

namespace warpglass::microlensing {

struct PointMass {
  double x, y, mass;
};

/// The lens but for its stars, the map, and the lattice of rays between them.
struct LensPlane {
  /// Throws InputError for a critical lens with no cap.
  explicit LensPlane(const LensSettings& settings);

  /// Where a ray lands, by a direct sum in double.
  [[nodiscard]] Point source_of(Point ray, std::span<const PointMass> stars) const;
  [[nodiscard]] Point in_pixels(Point source) const {
    return {(source.x - map.x.low) * pixels_per_unit, (source.y - map.y.low) * pixels_per_unit};
  }
  [[nodiscard]] double rays() const { return columns * rows; }

  Point stretch;     ///< 1 − κₛ ± γ: the lens equation's linear part.
  Point half_sides;  ///< Of the shooting rectangle.
  bool capped;       ///< By max_stretch, that is smaller than the lens calls for.
  Rectangle whole;   ///< The map, at a zoom of 1.
  Rectangle map;
  Rectangle
      worthwhile;  ///< Of the lens plane. Rays outside it bring a zoomed map under a thousandth of its light.
  int pixels;
  double pixels_per_unit;
  double spacing;        ///< Of rays.
  double columns, rows;  ///< Even, whole numbers.
};

/// How far outside the map rays are aimed: the stated margin, or more for heavy stars.
double margin_of(const LensSettings& settings);
/// 1/|stretch|, or `max_stretch` if that is set and less. Throws InputError if it is infinite.
double inverse_stretch(const LensSettings& settings, double stretch);

/// The part of `whole` that a zoom shows. It stays inside.
Rectangle zoomed(Rectangle whole, double zoom, Point centre);

}  // namespace warpglass::microlensing
