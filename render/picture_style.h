// How a picture should look: the settings of a pane, as the renderers need them.
#pragma once

#include <cstdint>

#include "render/camera.h"
#include "render/colour_map.h"

namespace warpglass {

enum class ViewMode : std::uint8_t { flat, surface };

/// How a 3D field is shown in perspective. Values are fractions of the colour bar.
struct VolumeStyle {
  enum class Kind : std::uint8_t { cloud, isosurface, slices };

  Kind kind = Kind::cloud;
  std::vector<Point> transfer;  ///< The opacity of each value, joined by straight lines.
  double opacity = 1;
  double edges = 0;  ///< At 1, a cloud is opaque only where the field changes.
  double iso = 0.5;
  glm::vec3 slices{0.5F};
  bool gaps_are_high = false;  ///< NaN is drawn as the top of the colour bar, and not as an obstacle.

  [[nodiscard]] double opacity_at(double fraction) const;
  bool operator==(const VolumeStyle&) const = default;
};

struct PictureStyle {
  ViewMode mode = ViewMode::flat;
  ColourScale colours;
  int contours = 0;
  double ripples = 1;     ///< Steepens a liquid's waves for the light only.
  Interval ground_range;  ///< The heights from beach to peak. Empty: all of them.
  glm::vec3 background{};
  glm::vec3 accent{};
  float line_scale = 1;  ///< Pixels to a point.
  VolumeStyle volume;
  double glow = 1;  ///< The brightness of points.
  bool operator==(const PictureStyle&) const = default;
};

}  // namespace warpglass
