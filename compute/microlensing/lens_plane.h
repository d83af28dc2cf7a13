#pragma once

#include "compute/microlensing/settings.h"

namespace warpglass {

struct PointMass {
  double x, y, mass;
};

/// The lens but for its stars, the map, and the lattice of rays between them.
struct LensPlane {
  explicit LensPlane(const LensSettings& settings);

  /// Where a ray lands, by a direct sum in double.
  [[nodiscard]] Point source_of(Point ray, std::span<const PointMass> stars) const;
  [[nodiscard]] Point in_pixels(Point source) const {
    return {(source.x - map.x.low) * pixels_per_unit, (source.y - map.y.low) * pixels_per_unit};
  }
  [[nodiscard]] double rays() const { return columns * rows; }

  Point stretch;     ///< 1 − κₛ ± γ: the lens equation's linear part.
  Point half_sides;  ///< Of the shooting rectangle.
  bool capped;       ///< That is smaller than the lens calls for.
  Rectangle whole;   ///< The map, at a zoom of 1.
  Rectangle map;
  Rectangle
      worthwhile;  ///< Of the lens plane. Rays outside it bring a zoomed map under a thousandth of its light.
  int pixels;
  double pixels_per_unit;
  double spacing;        ///< Of rays.
  double columns, rows;  ///< Even, whole numbers.
};

/// The part of `whole` that a zoom shows. It stays inside.
Rectangle zoomed(Rectangle whole, double zoom, Point centre);

}  // namespace warpglass
