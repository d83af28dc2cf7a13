#include "render/camera.h"

#include <algorithm>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>
#include <vector>

namespace warpglass {
namespace {

constexpr double eye_distance = 2.2;
constexpr double base_thickness = 0.018;

glm::dmat4 scaled(glm::dvec3 factors) { return glm::scale(glm::dmat4(1), factors); }

glm::dvec3 transformed(const glm::dmat4& matrix, glm::dvec3 point) {
  const glm::dvec4 result = matrix * glm::dvec4(point, 1);
  return glm::dvec3(result) / result.w;
}

const std::vector<glm::dvec2> corners{{0, 0}, {1, 0}, {0, 1}, {1, 1}};

/// Places on the circle that the stage's corners sweep. They turn with the camera, so always look the same.
std::vector<glm::dvec2> swept_circle(glm::dvec2 sides, double azimuth) {
  const double radius = std::hypot(sides.x, sides.y) / 2;
  std::vector<glm::dvec2> places;
  for (int degrees = 0; degrees < 360; degrees += 15) {
    const double angle = azimuth + glm::radians(1.0 * degrees);
    places.push_back(0.5 + radius * glm::dvec2(std::cos(angle), std::sin(angle)) / sides);
  }
  return places;
}

}  // namespace

glm::dvec2 Projection::proportions(Rectangle extent) {
  const double aspect = std::clamp(extent.x.width() / extent.y.width(), 1.0 / 8, 8.0);
  return {std::min(aspect, 1.0), std::min(1 / aspect, 1.0)};
}

Projection::Projection(const Camera& camera, Rectangle extent, double relief, bool from_above,
                       glm::dvec2 viewport)
    : stage_(glm::dvec3(proportions(extent), relief) / std::max(relief, 1.0)), viewport_(viewport) {
  const double azimuth = glm::radians(from_above ? 0 : camera.azimuth_degrees);
  const double elevation = glm::radians(from_above ? 90 : camera.elevation_degrees);
  const glm::dvec3 backward{std::sin(azimuth) * std::cos(elevation), -std::cos(azimuth) * std::cos(elevation),
                            std::sin(elevation)};
  const glm::dvec3 right{std::cos(azimuth), std::sin(azimuth), 0};
  const glm::dmat4 lens =
      from_above ? glm::ortho(-1.0, 1.0, -1.0, 1.0, 0.2, 5.0) : glm::perspective(0.6, 1.0, 0.2, 5.0);
  const auto looking_at = [&](glm::dvec3 target) {
    return lens * glm::lookAt(target + eye_distance * backward, target, glm::cross(backward, right)) *
           scaled(stage_);
  };

  // At zoom 1 the block just fills the viewport, whatever the angles.
  const glm::dmat4 centred = looking_at(stage_ / 2.0);
  glm::dvec2 low(1e9);
  glm::dvec2 high(-1e9);
  const bool steady = camera.framing == Framing::steady && !from_above;
  for (const glm::dvec2 place : steady ? swept_circle(stage_, azimuth) : corners) {
    for (const double height : {base(), 1.0}) {
      const glm::dvec2 seen(transformed(centred, {place, height}));
      low = glm::min(low, seen);
      high = glm::max(high, seen);
    }
  }
  const glm::dvec2 room = (from_above ? 1.0 : 0.96) * viewport / (high - low);
  const glm::dvec2 scale = 2 * camera.zoom * std::min(room.x, room.y) / viewport;

  const glm::dvec3 target = glm::dvec3(camera.centre.x, camera.centre.y, 0.5) * stage_;
  eye_ = target + (from_above ? 100 : eye_distance) * backward;
  place_to_clip_ =
      glm::translate(scaled({scale, 1}), {-(low + high) / (2 * camera.zoom), 0}) * looking_at(target);
}

double Projection::base() const { return -base_thickness / stage_.z; }

glm::dvec2 Projection::pixel_of(glm::dvec3 place) const {
  const glm::dvec3 clip = transformed(place_to_clip_, place);
  return glm::dvec2(1 + clip.x, 1 - clip.y) / 2.0 * viewport_;
}

glm::dvec3 Projection::place_at(glm::dvec2 pixel, double depth) const {
  const glm::dvec2 fraction = pixel / viewport_;
  return transformed(glm::inverse(place_to_clip_), {2 * fraction.x - 1, 1 - 2 * fraction.y, 2 * depth - 1});
}

std::optional<glm::dvec2> Projection::ground_at(glm::dvec2 pixel) const {
  const glm::dvec3 near = place_at(pixel, 0);
  const glm::dvec3 along = place_at(pixel, 1) - near;
  if (along.z >= 0) return std::nullopt;
  return glm::dvec2(near + along * ((0.5 - near.z) / along.z));
}

}  // namespace warpglass
