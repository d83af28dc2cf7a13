#pragma once

#include <cstdint>
#include <glm/mat4x4.hpp>
#include <optional>

#include "compute/base/geometry.h"

namespace warpglass {

enum class Framing : std::uint8_t { tight, steady };

/// Where the user is looking. Panes that share one are linked.
struct Camera {
  Point centre{0.5, 0.5};  ///< As a share of the field's extent.
  double zoom = 1;
  double azimuth_degrees = -25;
  double elevation_degrees = 42;
  Framing framing = Framing::tight;
  bool operator==(const Camera&) const = default;
};

/// A camera applied to a field and a viewport.
///
/// A place is (u, v, height), each from 0 to 1 across the field: world coordinates such as map eastings
/// are too large for floats. The stage is that box in its true proportions, with its longer side 1.
/// A pixel is counted from the viewport's top left.
class Projection {
 public:
  /// `relief` is the stage's height. With `from_above`, there is no perspective and the angles are ignored.
  Projection(const Camera& camera, Rectangle extent, double relief, bool from_above, glm::dvec2 viewport);

  /// The stage's sides. A very long, thin field is drawn wider than it is.
  static glm::dvec2 proportions(Rectangle extent);

  [[nodiscard]] glm::dvec3 stage() const { return stage_; }
  [[nodiscard]] glm::dvec3 eye() const { return eye_; }  ///< On the stage.
  [[nodiscard]] const glm::dmat4& place_to_clip() const { return place_to_clip_; }
  [[nodiscard]] glm::dvec2 viewport() const { return viewport_; }

  [[nodiscard]] glm::dvec2 pixel_of(glm::dvec3 place) const;
  [[nodiscard]] glm::dvec3 place_at(glm::dvec2 pixel, double depth) const;
  /// The (u, v) under a pixel at half height. Nothing if the pixel is above the horizon.
  [[nodiscard]] std::optional<glm::dvec2> ground_at(glm::dvec2 pixel) const;

  /// The height of the block's base, as a place.
  [[nodiscard]] double base() const;

  bool operator==(const Projection&) const = default;

 private:
  glm::dvec3 stage_;
  glm::dvec2 viewport_;
  glm::dvec3 eye_{};
  glm::dmat4 place_to_clip_{1};
};

}  // namespace warpglass
