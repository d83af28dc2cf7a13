// Builds the matrix from box to screen. The camera keeps its distance, and zooms by scaling the picture.
#include "render/camera.h"

#include <algorithm>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>
#include <vector>

#include "compute/data/viewpoint.h"

namespace warpglass {
namespace {

constexpr double eye_distance = Viewpoint::distance;
constexpr double base_thickness = 0.018;

glm::dmat4 scaled(glm::dvec3 factors) { return glm::scale(glm::dmat4(1), factors); }

glm::dvec3 transformed(const glm::dmat4& matrix, glm::dvec3 point) {
  const glm::dvec4 result = matrix * glm::dvec4(point, 1);
  return glm::dvec3(result) / result.w;
}

const std::vector<glm::dvec2> corners{{0, 0}, {1, 0}, {0, 1}, {1, 1}};

/// Points on the circle that the box's corners sweep. They turn with the camera, so always look the same.
std::vector<glm::dvec2> swept_circle(glm::dvec2 sides, double azimuth) {
  const double radius = std::hypot(sides.x, sides.y) / 2;
  std::vector<glm::dvec2> positions;
  for (int degrees = 0; degrees < 360; degrees += 15) {
    const double angle = azimuth + glm::radians(1.0 * degrees);
    positions.push_back(0.5 + radius * glm::dvec2(std::cos(angle), std::sin(angle)) / sides);
  }
  return positions;
}

}  // namespace

Interval elevation_limits(CameraKind kind) { return {kind == CameraKind::orbit ? -90.0 : 3.0, 90}; }

glm::dvec2 Projection::proportions(Rectangle floor) {
  const double aspect = std::clamp(floor.x.width() / floor.y.width(), 1.0 / 8, 8.0);
  return {std::min(aspect, 1.0), std::min(1 / aspect, 1.0)};
}

Projection::Projection(const Camera& camera, const ViewBox& box, glm::dvec2 viewport)
    : kind_(box.camera),
      is_y_down_(box.is_y_down),
      is_x_left_(box.is_x_left),
      box_size_(glm::dvec3(proportions(box.floor), box.height) / std::max(box.height, 1.0)),
      viewport_(viewport),
      target_(camera.centre.x, camera.centre.y, kind_ == CameraKind::orbit ? camera.centre_z : 0.5) {
  const bool from_above = kind_ == CameraKind::overhead;
  const double azimuth = glm::radians(from_above ? 0 : camera.azimuth_degrees);
  const double elevation =
      glm::radians(from_above ? 90 : std::max(camera.elevation_degrees, elevation_limits(kind_).low));
  const auto upright = [up = box.frames_sphere && !from_above ? camera.up : UpAxis::z](Point3 direction) {
    const auto [x, y, z] = turned_upright(direction, up);
    return glm::dvec3(x, y, z);
  };
  const glm::dvec3 backward = upright({std::sin(azimuth) * std::cos(elevation),
                                       -std::cos(azimuth) * std::cos(elevation), std::sin(elevation)});
  const glm::dvec3 right = upright({std::cos(azimuth), std::sin(azimuth), 0});
  view_axes_ = {right, glm::cross(backward, right), backward};
  const glm::dmat4 lens =
      from_above ? glm::ortho(-1.0, 1.0, -1.0, 1.0, 0.2, 5.0) : glm::perspective(0.6, 1.0, 0.2, 5.0);
  const auto looking_at = [&](glm::dvec3 target) {
    return lens * glm::lookAt(target + eye_distance * backward, target, view_axes_[1]) * scaled(box_size_);
  };

  // At zoom 1 the box just fills the viewport, whatever the angles.
  const glm::dmat4 centred = looking_at(box_size_ / 2.0);
  glm::dvec2 low(1e9);
  glm::dvec2 high(-1e9);
  const bool steady = camera.framing == Framing::steady && !from_above;
  for (const glm::dvec2 position : steady ? swept_circle(box_size_, azimuth) : corners) {
    for (const double height : {base(), 1.0}) {
      const glm::dvec2 seen(transformed(centred, {position, height}));
      low = glm::min(low, seen);
      high = glm::max(high, seen);
    }
  }
  if (box.frames_sphere) {
    high = glm::dvec2(lens[1][1] * (from_above ? 0.5 : std::tan(std::asin(0.5 / eye_distance))));
    low = -high;
  }
  const glm::dvec2 room = (from_above ? 1.0 : Viewpoint::fill) * viewport / (high - low);
  const glm::dvec2 scale = 2 * camera.zoom * std::min(room.x, room.y) / viewport;

  // The mirror is its own inverse. It takes the box to the camera, and the camera's axes back to the box.
  const glm::dvec3 flips(is_x_left_ ? 1 : 0, is_y_down_ ? 1 : 0, 0);
  const glm::dmat4 mirror = glm::translate(scaled(1.0 - 2.0 * flips), -flips);
  box_to_clip_ = glm::translate(scaled({scale, 1}), {-(low + high) / (2 * camera.zoom), 0}) *
                 looking_at(transformed(mirror, target_) * box_size_) * mirror;
  view_axes_ = glm::dmat3(mirror) * view_axes_;
  eye_ = target_ * box_size_ + (from_above ? 100 : eye_distance) * view_axes_[2];
}

double Projection::base() const { return -base_thickness / box_size_.z; }

glm::dvec2 Projection::pixel_of(glm::dvec3 position) const {
  const glm::dvec3 clip = transformed(box_to_clip_, position);
  return glm::dvec2(1 + clip.x, 1 - clip.y) / 2.0 * viewport_;
}

glm::dvec3 Projection::unproject(glm::dvec2 pixel, double depth) const {
  const glm::dvec2 fraction = pixel / viewport_;
  return transformed(glm::inverse(box_to_clip_), {2 * fraction.x - 1, 1 - 2 * fraction.y, 2 * depth - 1});
}

std::optional<glm::dvec3> Projection::pan_point_at(glm::dvec2 pixel) const {
  if (kind_ == CameraKind::orbit) return unproject(pixel, (transformed(box_to_clip_, target_).z + 1) / 2);
  const glm::dvec3 near = unproject(pixel, 0);
  const glm::dvec3 along = unproject(pixel, 1) - near;
  if (along.z >= 0) return std::nullopt;
  return near + along * ((0.5 - near.z) / along.z);
}

}  // namespace warpglass
