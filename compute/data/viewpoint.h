// Viewpoint: the scene's orbit camera, for a simulation whose result depends on where it is seen from.
#pragma once

#include "compute/base/geometry.h"

namespace warpglass {

/// A pinhole camera in world coordinates. A point that lies `ahead` of it along `forward` is seen
/// focal_pixels / ahead pixels from the picture's middle for each unit along `right` or `up`.
struct Eye {
  Point3 position;
  Point3 right;
  Point3 up;
  Point3 forward;
  double focal_pixels = 1;
};

struct Viewpoint {
  /// How far the camera stays from its target, in diameters of the ball that it frames. It zooms by scaling.
  static constexpr double distance = 2.2;
  /// At a zoom of 1, the ball takes this much of the picture's shorter side.
  static constexpr double fill = 0.96;

  Point3 target{0.5, 0.5, 0.5};  ///< As fractions of the cube round that ball.
  double zoom = 1;
  double azimuth_degrees = -25;
  double elevation_degrees = 42;
  /// The size of the pane; or with no pane, the scene's `render.size`.
  Size pixels{1920, 1080};
  UpAxis up = UpAxis::z;

  /// The camera as it frames that ball. A pane frames a Mesh by the ball round its box.
  [[nodiscard]] Eye eye(Point3 centre, double diameter) const;
  bool operator==(const Viewpoint&) const = default;
};

}  // namespace warpglass
