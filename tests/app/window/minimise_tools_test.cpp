// The window's tools for minimising a function: typing it, stepping a simplex, and the corner plot.
#include <cmath>

#include "tests/support/headless_window.h"

namespace warpglass::test {

TEST_CASE("In the window, a function is tried as it is typed, and a new name becomes a slider", "[window]") {
  HeadlessWindow window("minimise/landscape-2d", {"view.flat_out=true"}, {.pixel_ratio = 1});
  window.until("/at_end", true);
  window.click("function");
  window.settled();
  window.press({"ctrl+a"});
  window.type("x^2 + y^2 + 3");
  window.until("/scalars/best_value", 3);

  window.type(" + lift");
  const Report refused = window.until("an underline", [](const Report& report) {
    return report["controls"].contains("function fault") &&
           report["notice"].get<std::string>().find("'lift'") != std::string::npos;
  });
  CHECK(refused["scalars"]["best_value"] == 3);
  CHECK(!refused["controls"].contains("dismiss"));
  // The underline covers four letters, and starts after sixteen.
  const Report& fault = refused["controls"]["function fault"];
  const double letters = (fault[0].get<double>() - refused["controls"]["function"][0].get<double>() - 7) /
                         fault[2].get<double>() * 4;
  CHECK(std::abs(letters - 16) < 0.7);

  window.click("new constant");
  window.until("/scalars/best_value", 4);
  window.enter("constants.lift", "-2");
  CHECK(window.until("/scalars/best_value", 1)["notice"].get<std::string>().empty());
}

TEST_CASE("In the window, a click starts a simplex, and the arrow keys take it through its moves",
          "[window]") {
  HeadlessWindow window("minimise/nelder-mead");
  window.settled();
  window.press({"space"});
  window.until("/playing", false);
  window.click("pane 1", {0.7, 0.3});
  const Report started = window.until("a new start", [](const Report& report) {
    return report["scene"]["parameters"]["start"][0][0] > 1 && report["position"] == 0;
  });
  CHECK(started["tables"]["moves"] == 1);
  for (const int rows : {2, 3, 4}) {
    window.press({"Right"});
    window.until("/tables/moves", rows);
  }
  window.press({"Left"});
  window.until("/tables/moves", 3);
}

TEST_CASE("In the window, a drag in the corner plot moves every slice and chooses the surface's pair",
          "[window]") {
  HeadlessWindow window("minimise/landscape-5d", {"grid=16", "view.flat_out=true"});
  const Report before = window.until("/at_end", true);
  window.drag("pane 1", {0.5, 0.9}, {0.47, 0.87});
  const Report after = window.until("/scene/parameters/pair", {3, 5});
  CHECK(after["scene"]["parameters"]["slice_z"] < 0);
  CHECK(after["scene"]["parameters"]["slice_x"] == before["scene"]["parameters"]["slice_x"]);
  CHECK(after["scene"]["view"] == before["scene"]["view"]);
  CHECK(after["scalars"] == before["scalars"]);
  CHECK(count_colours(window.picture_of("pane 1")) > 100);
}

}  // namespace warpglass::test
