// The window's tool for Bézier patches.
#include "tests/support/headless_window.h"

namespace warpglass::test {

TEST_CASE("Patches: in the window, a user drags a point of a patch from a file, and the verdict follows",
          "[window]") {
  // One corner of this flat sheet is at the frame's centre, and so under the middle of the pane.
  const Scratch scratch;
  std::string rows;
  std::string lid;
  for (int row = 0; row < 4; ++row) {
    for (int column = 0; column < 4; ++column) {
      rows += std::to_string(column) + "," + std::to_string(row) + ",0\n";
      lid += "[" + std::to_string(2 * column - 2) + "," + std::to_string(2 * row - 2) + ",0.7],";
    }
  }
  HeadlessWindow window("patches/curl",
                        {"patch=" + scratch.write("sheet.csv", rows), "other=[" + lid + "]", "levels=6",
                         "frame=[[-3, -3, -3], [3, 3, 3]]", "view.at_end=stop", "view.flat_out=true"});
  const Report first = window.until("/at_end", true);
  CHECK(first["scalars"]["verdict"] == "clear");
  window.drag("pane 1", {0.5, 0.5}, {0.5, 0.3});
  const Report dragged = window.until("/scalars/verdict", "intersects");
  const Report& patch = dragged["scene"]["parameters"]["patch"];
  REQUIRE(patch.size() == 16);
  CHECK(patch[0][2] > 0.7);
  CHECK(patch[1] == Report::array({1, 0, 0}));
  CHECK(dragged["scene"]["view"] == first["scene"]["view"]);
  CHECK(dragged["scene"]["parameters"]["frame"] == first["scene"]["parameters"]["frame"]);

  window.press({"ctrl+z"});
  window.until("/scalars/verdict", "clear");
  // Away from every point, a drag turns the view.
  window.drag("pane 1", {0.05, 0.05}, {0.2, 0.05});
  CHECK(window.settled()["scene"]["view"]["azimuth"] != first["scene"]["view"]["azimuth"]);
  window.click("level 1");
  window.until("/scene/parameters/shown_level", 1);
}

}  // namespace warpglass::test
