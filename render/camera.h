// Cameras: from above, over the ground, or in a free orbit. A Projection applies one to an output and a
// viewport.
//
// Everything is drawn in box coordinates, which run from 0 to 1 along each axis of the output's bounding box.
// World coordinates, such as map eastings, would be too large for floats.
#pragma once

#include <cstdint>
#include <glm/mat4x4.hpp>
#include <optional>

#include "compute/base/geometry.h"

namespace warpglass {

/// A tight frame fits the box as it is seen now. A steady one fits it at every azimuth.
enum class Framing : std::uint8_t { tight, steady };

/// Where the user is looking. Panes that share one are linked.
struct Camera {
  Point centre{0.5, 0.5};  ///< The point that it looks at, in box coordinates.
  double centre_z = 0.5;   ///< Only an orbit camera uses it.
  double zoom = 1;
  double azimuth_degrees = -25;
  double elevation_degrees = 42;
  Framing framing = Framing::tight;
  UpAxis up = UpAxis::z;  ///< Only a camera that frames a sphere uses it.
  bool operator==(const Camera&) const = default;
};

enum class CameraKind : std::uint8_t {
  overhead,  ///< It looks straight down, with no perspective, and ignores the angles.
  ground,    ///< It stays above a surface, and pans along it.
  orbit,     ///< It goes all round its target, underneath too, and pans across the view.
};

/// The elevations that a camera of that kind can have, in degrees.
Interval elevation_limits(CameraKind kind);

/// The shape of what a camera is to frame.
struct ViewBox {
  Rectangle floor;    ///< Only its proportions matter.
  double height = 1;  ///< As a fraction of the floor's longer side.
  CameraKind camera = CameraKind::overhead;
  bool frames_sphere = false;  ///< All that is drawn lies within the sphere that just fits inside the box.
  bool is_y_down = false;      ///< The box is mirrored, so that seen from above its y increases downwards.
  bool is_x_left = false;      ///< Likewise, its x increases to the left.
};

/// Pixels are counted from the viewport's top left.
class Projection {
 public:
  Projection(const Camera& camera, const ViewBox& box, glm::dvec2 viewport);

  /// A floor's sides, with the longer one 1. A very long, thin floor is drawn wider than it is.
  static glm::dvec2 proportions(Rectangle floor);

  /// The box in its true proportions, with its longest side 1.
  [[nodiscard]] glm::dvec3 box_size() const { return box_size_; }
  /// The camera's position, in the units of box_size().
  [[nodiscard]] glm::dvec3 eye() const { return eye_; }
  /// Its columns point to the right, up, and back at the camera.
  [[nodiscard]] const glm::dmat3& view_axes() const { return view_axes_; }
  [[nodiscard]] const glm::dmat4& box_to_clip() const { return box_to_clip_; }
  [[nodiscard]] glm::dvec2 viewport() const { return viewport_; }
  [[nodiscard]] bool is_y_down() const { return is_y_down_; }
  [[nodiscard]] bool is_x_left() const { return is_x_left_; }

  [[nodiscard]] glm::dvec2 pixel_of(glm::dvec3 position) const;
  /// `depth` is the depth buffer's, from 0 to 1.
  [[nodiscard]] glm::dvec3 unproject(glm::dvec2 pixel, double depth) const;
  /// Where the ray through a pixel meets the plane in which this camera pans. Nothing above the horizon.
  [[nodiscard]] std::optional<glm::dvec3> pan_point_at(glm::dvec2 pixel) const;

  /// The z of the underside of the slab that a surface stands on.
  [[nodiscard]] double base() const;

  bool operator==(const Projection&) const = default;

 private:
  CameraKind kind_;
  bool is_y_down_;
  bool is_x_left_;
  glm::dvec3 box_size_;
  glm::dvec2 viewport_;
  glm::dvec3 target_;
  glm::dvec3 eye_{};
  glm::dmat3 view_axes_{1};
  glm::dmat4 box_to_clip_{1};
};

}  // namespace warpglass
