// Both start from Viewpoint::eye, which is exactly the pane's camera.
#include "compute/simulations/geometry/tessellate/frustum.h"

namespace warpglass::tessellate {

LevelCamera level_camera(const Viewpoint& viewpoint, const Frame& frame, double reach, double pixel_error) {
  // A pane clips at 0.2 diagonals. Half of that allows for a triangle that is nearer than its surface.
  constexpr double near_diagonals = 0.1;
  constexpr double relative_rounding = 4e-7;
  // The pane of a video is wider for its height than the whole frame, and a moving camera is a frame
  // ahead of its triangles.
  constexpr Point guard_band{1.5, 1.1};
  const double diagonal = frame.box.diagonal() / frame.unit;
  const Eye eye = viewpoint.eye({}, diagonal);
  return {as_vec3(eye.position),
          as_vec3(eye.right),
          as_vec3(eye.up),
          as_vec3(eye.forward),
          static_cast<float>(guard_band.x * viewpoint.pixels.x / 2 / eye.focal_pixels),
          static_cast<float>(guard_band.y * viewpoint.pixels.y / 2 / eye.focal_pixels),
          static_cast<float>(near_diagonals * diagonal),
          static_cast<float>(pixel_error / eye.focal_pixels),
          static_cast<float>(relative_rounding * reach)};
}

Shapes frustum_lines(const Viewpoint& viewpoint, const Frame& frame) {
  const double diagonal = frame.box.diagonal();
  const Eye eye = viewpoint.eye(frame.box.centre(), diagonal);
  const auto corner = [&](int i, double diagonals_ahead) {
    const double x = (i % 4 == 0 || i % 4 == 3 ? -0.5 : 0.5) * viewpoint.pixels.x / eye.focal_pixels;
    const double y = (i % 4 < 2 ? -0.5 : 0.5) * viewpoint.pixels.y / eye.focal_pixels;
    return eye.position + diagonals_ahead * diagonal * (eye.forward + x * eye.right + y * eye.up);
  };
  Shapes shapes;
  // A stroke is left out whole if it passes behind the pane's camera, so each line is drawn in pieces.
  const auto add_line = [&shapes](Point3 from, Point3 to, int pieces) {
    for (int i = 0; i < pieces; ++i) {
      const Point3 a = from + (1.0 * i / pieces) * (to - from);
      const Point3 b = from + ((i + 1.0) / pieces) * (to - from);
      shapes.strokes.push_back({{a.x, a.y}, {b.x, b.y}, Shapes::Tone::accent, a.z, b.z});
    }
  };
  constexpr double front = Viewpoint::distance - 0.5;
  constexpr double back = Viewpoint::distance + 0.5;
  add_line(eye.position, eye.position, 1);
  for (int i = 0; i < 4; ++i) {
    add_line(eye.position, corner(i, back), 32);
    for (const double ahead : {front, back}) add_line(corner(i, ahead), corner(i + 1, ahead), 16);
  }
  return shapes;
}

}  // namespace warpglass::tessellate
