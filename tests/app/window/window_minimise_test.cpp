#include <cmath>

#include "tests/support/desktop.h"

namespace warpglass::test {
namespace {

using Report = Desktop::Report;

const Settings projector{"--size", "1280x720"};

}  // namespace

TEST_CASE("In the window, a function is tried as it is typed, and a new name becomes a slider", "[window]") {
  Desktop desktop(Settings{"minimise/landscape-2d", "--set", "view.flat_out=true"} + projector);
  desktop.until("/at_end", true);
  desktop.click("function");
  desktop.settled();
  desktop.xdotool({"key", "ctrl+a"});
  desktop.xdotool({"type", "x^2 + y^2 + 3"});
  desktop.until("/scalars/best_value", 3);

  desktop.xdotool({"type", " + lift"});
  const Report refused = desktop.until("an underline", [](const Report& report) {
    return report["controls"].contains("function fault") &&
           report["notice"].get<std::string>().find("'lift'") != std::string::npos;
  });
  CHECK(refused["scalars"]["best_value"] == 3);
  CHECK(!refused["controls"].contains("dismiss"));
  // Four letters, after sixteen.
  const Report& fault = refused["controls"]["function fault"];
  const double letters = (fault[0].get<double>() - refused["controls"]["function"][0].get<double>() - 7) /
                         fault[2].get<double>() * 4;
  CHECK(std::abs(letters - 16) < 0.7);

  desktop.click("new constant");
  desktop.until("/scalars/best_value", 4);
  desktop.enter("constants.lift", "-2");
  CHECK(desktop.until("/scalars/best_value", 1)["notice"].get<std::string>().empty());
}

TEST_CASE("In the window, a click starts a simplex, and the arrow keys take it through its moves",
          "[window]") {
  Desktop desktop(Settings{"minimise/nelder-mead"} + projector);
  desktop.settled();
  desktop.xdotool({"key", "space"});
  desktop.until("/playing", false);
  desktop.click("pane 1", {0.7, 0.3});
  const Report started = desktop.until("a new start", [](const Report& report) {
    return report["scene"]["parameters"]["start"][0][0] > 1 && report["position"] == 0;
  });
  CHECK(started["tables"]["moves"] == 1);
  for (const int rows : {2, 3, 4}) {
    desktop.xdotool({"key", "Right"});
    desktop.until("/tables/moves", rows);
  }
  desktop.xdotool({"key", "Left"});
  desktop.until("/tables/moves", 3);
}

TEST_CASE("In the window, a drag in the corner plot moves every slice and chooses the surface's pair",
          "[window]") {
  Desktop desktop(Settings{"minimise/landscape-5d", "--set", "grid=16", "--set", "view.flat_out=true"} +
                  projector);
  const Report before = desktop.until("/at_end", true);
  desktop.drag("pane 1", {0.5, 0.9}, {0.47, 0.87});
  const Report after = desktop.until("/scene/parameters/pair", {3, 5});
  CHECK(after["scene"]["parameters"]["slice_z"] < 0);
  CHECK(after["scene"]["parameters"]["slice_x"] == before["scene"]["parameters"]["slice_x"]);
  CHECK(after["scene"]["view"] == before["scene"]["view"]);
  CHECK(after["scalars"] == before["scalars"]);
  CHECK(count_colours(desktop.picture_of("pane 1")) > 100);
}

}  // namespace warpglass::test
