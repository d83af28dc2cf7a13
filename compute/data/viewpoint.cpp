// Works out the same camera as render/camera.cpp does for a mesh, and a test holds the two together.
#include "compute/data/viewpoint.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace warpglass {

Eye Viewpoint::eye(Point3 centre, double diameter) const {
  const double azimuth = azimuth_degrees * std::numbers::pi / 180;
  const double elevation = elevation_degrees * std::numbers::pi / 180;
  Eye made;
  made.forward = turned_upright({-std::sin(azimuth) * std::cos(elevation),
                                 std::cos(azimuth) * std::cos(elevation), -std::sin(elevation)},
                                up);
  made.right = turned_upright({std::cos(azimuth), std::sin(azimuth), 0}, up);
  made.up = cross(made.right, made.forward);
  made.position = centre + diameter * (target - Point3{0.5, 0.5, 0.5} - distance * made.forward);
  made.focal_pixels = zoom * fill * std::min(pixels.x, pixels.y) / 2 / std::tan(std::asin(0.5 / distance));
  return made;
}

}  // namespace warpglass
