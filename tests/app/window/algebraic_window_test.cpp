// An algebraic surface in the window: it follows the camera, the pane and the formula.
#include "tests/support/headless_window.h"

namespace warpglass::test {
namespace {

/// The mean place of the amber pixels, as fractions of the pane, and the share of it that they cover.
Point3 amber_patch(const Bitmap& pane) {
  Point3 sum;
  for (int row = 0; row < pane.size.y; ++row) {
    for (int column = 0; column < pane.size.x; ++column) {
      const std::uint8_t* pixel = &pane.rgb[3 * (static_cast<std::size_t>(row) * pane.size.x + column)];
      if (pixel[0] > pixel[2] + 30)
        sum = sum + Point3{(column + 0.5) / pane.size.x, (row + 0.5) / pane.size.y, 1};
    }
  }
  return {sum.x / sum.z, sum.y / sum.z, sum.z / static_cast<double>(pane.size.count())};
}

}  // namespace

TEST_CASE("In the window, an algebraic surface follows the camera and the formula", "[window]") {
  HeadlessWindow window("algebraic", {"function=(x - 0.7)^2 + y^2 + z^2 - 0.1", "radius=1.25",
                                      "view.azimuth=0", "view.elevation=0", "view.plots=false"});
  const auto until_seen = [&](const std::string& what, const std::function<bool(Point3)>& holds) {
    Point3 patch;
    for (int tries = 0; tries < 200 && (tries == 0 || !holds(patch)); ++tries) {
      window.until("/at_end", true);
      patch = amber_patch(window.picture_of("pane 1"));
    }
    INFO(what << ": " << patch.x << ", " << patch.y << ", " << patch.z);
    REQUIRE(holds(patch));
    return patch;
  };
  const Point3 first = until_seen("a ball to the right", [](Point3 patch) { return patch.x > 0.6; });
  CHECK(std::abs(first.y - 0.5) < 0.01);
  window.enter("function", "x^2 + y^2 + (z - 0.7)^2 - 0.1");
  until_seen("a ball above", [](Point3 patch) { return patch.y < 0.3; });
  window.drag("pane 1", {0.5, 0.1}, {0.5, 0.9});
  const Point3 above = until_seen("the ball from above", [](Point3 patch) { return patch.y > 0.45; });
  CHECK(above.z > 1.15 * first.z);
  window.turn_wheel(-4);
  until_seen("a smaller ball", [&](Point3 patch) { return patch.z < 0.7 * above.z; });
}

TEST_CASE("In the window, a double click centres the camera on a point of an algebraic surface", "[window]") {
  HeadlessWindow window("algebraic", {"function=x^2 + y^2 + z^2 = 1", "radius=2", "view.up=y",
                                      "view.azimuth=0", "view.elevation=0", "view.plots=false"});
  // The first clicks may come before there is a picture to click on.
  Report view;
  for (int tries = 0; tries < 50 && !view.contains("centre_z"); ++tries) {
    window.until("/at_end", true);
    window.point_at("pane 1", {0.53, 0.4});
    for (const bool is_down : {true, false, true, false}) window.set_button(is_down);
    view = window.settled()["scene"]["view"];
    if (view.value("centre_z", 0.5) == 0.5) view = {};
  }
  REQUIRE(view.contains("centre_z"));
  const Point3 point = 4.0 * Point3{view["centre"][0], view["centre"][1], view["centre_z"]} - Point3{2, 2, 2};
  CHECK(std::abs(length(point) - 1) < 0.02);
  CHECK(point.x > 0.1);
  CHECK(point.y > 0.2);  // With y up, the camera looks down from z.
  CHECK(point.z > 0.5);
}

}  // namespace warpglass::test
