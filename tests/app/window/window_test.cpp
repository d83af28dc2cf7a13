#include "app/scene/library.h"
#include "render/colour_map.h"
#include "tests/support/desktop.h"

namespace warpglass::test {
namespace {

using Report = Desktop::Report;

double fraction_of_colour(const Bitmap& image, glm::vec3 colour) {
  double matches = 0;
  for (std::size_t i = 0; i < image.rgb.size(); i += 3) {
    const glm::vec3 off = glm::vec3(image.rgb[i], image.rgb[i + 1], image.rgb[i + 2]) - 255.0F * colour;
    matches += std::max({std::abs(off.r), std::abs(off.g), std::abs(off.b)}) < 4 ? 1 : 0;
  }
  return matches / static_cast<double>(image.size.count());
}

}  // namespace

TEST_CASE("In the window, a user picks a scene, edits a parameter, pauses, and sees it", "[window]") {
  Desktop desktop({"--size", "1280x720"});
  desktop.until("the opening scene to move", [](const Report& report) {
    return report["name"] == opening_scene && report["position"] > 0;
  });
  CHECK(count_colours(desktop.picture_of("pane 1")) > 400);

  desktop.click("scene");
  CHECK(eventually([&] { return count_colours(desktop.picture_of("shallow-water/dam-break")) > 50; }));
  desktop.click("shelf=euler");
  desktop.click("euler/shock-bubble");
  desktop.until("/name", "euler/shock-bubble");
  desktop.click("field");
  desktop.click("field=density");
  desktop.xdotool({"key", "space"});
  const double paused_at = desktop.until("/playing", false)["position"];
  CHECK(paused_at > 0);
  const Bitmap plain = desktop.picture_of("gravity label");
  desktop.point_at("gamma label");
  CHECK(eventually(
      [&] { return desktop.picture_of("gravity label").rgb != plain.rgb; }));  // A tooltip covers it.
  desktop.point_at("backend");
  const Bitmap still = desktop.picture_of("pane 1");
  CHECK((desktop.picture_of("pane 1").rgb == still.rgb));

  // Paused, the restart shows the initial state: a disc of the new density, and of a known area.
  desktop.enter("constants.bubble", "3");
  desktop.until("/scene/constants/bubble/value", 3);
  desktop.until("/position", 0.0);
  const Bitmap initial = desktop.picture_of("pane 1");
  const double disc = fraction_of_colour(initial, colour_map("magma").at(3.0 / 6));
  const double still_air = fraction_of_colour(initial, colour_map("magma").at(1.0 / 6));
  CHECK(std::abs(disc / (disc + still_air) / (std::numbers::pi * 0.04 / 1.5) - 1) < 0.06);

  desktop.xdotool({"key", "Right", "Right"});
  desktop.until("/scalars/steps", 2);
  desktop.drag("constants.radius slider", {0.5, 0.5}, {0.01, 0.5});
  desktop.until("/scene/constants/radius/value", 0.05);
  desktop.click("constants.radius reset");
  desktop.until("/scene/constants/radius/value", 0.2);
  desktop.click("Play or pause");
  desktop.until("the run to go on", [](const Report& report) { return report["position"] > 0; });
  desktop.xdotool({"key", "ctrl+q"});
  CHECK(desktop.window().wait() == 0);
  CHECK(desktop.window().out().empty());  // Where ImGui reports its misuse.
}

TEST_CASE("In the window, a bad formula is explained and the last good one stands", "[window]") {
  Desktop desktop({"minimise/landscape-2d", "--size", "1280x720", "--set", "view.flat_out=true"});
  const Report before = desktop.until("/at_end", true);
  desktop.enter("function", "(x - 1)^2 + sqr(y)");
  const Report refused =
      desktop.until("a notice", [](const Report& report) { return !report.value("notice", "").empty(); });
  CHECK_MENTIONS(refused["notice"], "function: column 13");
  CHECK(refused["scalars"] == before["scalars"]);
  // The typed letters include shortcuts, and a space.
  CHECK(refused["scene"] == before["scene"]);
  CHECK(refused["playing"] == true);

  // What was typed is still there. Mend it by way of the clipboard.
  desktop.click("function");
  desktop.settled();
  desktop.xdotool({"key", "ctrl+End", "BackSpace", "BackSpace", "BackSpace", "BackSpace", "BackSpace",
                   "BackSpace", "ctrl+a", "ctrl+c", "ctrl+End", "ctrl+v"});
  desktop.xdotool({"key", "7", "Return"});
  desktop.until("/scene/parameters/function", "(x - 1)^2 + (x - 1)^2 + 7");
  CHECK(desktop.until("/scalars/best_value", 7).value("notice", "?").empty());
}

TEST_CASE("The window does not come to rest while typed letters wait", "[window]") {
  Desktop desktop({"minimise/landscape-2d", "--size", "1280x720", "--set", "view.flat_out=true"});
  desktop.until("/idle", true);
  std::string formula = "x^2 + y^2";
  for (int term = 0; term < 30; ++term) formula += " + 1";
  desktop.enter("function", formula);
  CHECK(desktop.until("/scalars/best_value", 30)["scene"]["parameters"]["function"] == formula);
}

TEST_CASE("In the window, a box takes a long formula, and a pair can be typed one end at a time",
          "[window]") {
  Desktop desktop({"euler", "--size", "1280x900", "--set", "cells=[32, 32]"});
  const std::string formula = "0.1 * exp(-x / 1000) * sqrt(pi) * cos(y) + 0.2 * tanh(x * y)";
  const Report before = desktop.settled();
  desktop.enter("v", formula);
  CHECK(desktop.until("/scene/parameters/v", formula)["scene"]["view"] == before["scene"]["view"]);
  desktop.click("group Grid");
  desktop.enter("x 1", "10");
  desktop.enter("x 2", "20");
  desktop.until("/scene/parameters/x", {10, 20});
}

TEST_CASE("In the window, the mouse drops water and steers the camera, also on a HiDPI screen", "[window]") {
  Desktop desktop({"shallow-water/thacker-bowl", "--size", "940x580", "--set", "cells=[60, 60]"},
                  {"QT_SCALE_FACTOR=2"});
  desktop.xdotool({"key", "space"});
  const Report before = desktop.until("/playing", false);
  CHECK(before["controls"]["scene"][2] == 550);
  desktop.click("pane 1");
  desktop.until("more water", [&](const Report& report) {
    return report["scalars"]["mass"] > before["scalars"]["mass"].get<double>() + 1e-4;
  });
  desktop.drag("pane 1", {0.5, 0.5}, {0.7, 0.5});
  desktop.until("an orbit", [](const Report& report) { return report["scene"]["view"]["azimuth"] < -40; });
  desktop.xdotool({"key", "v", "click", "4"});
  desktop.until("/scene/view/zoom", 1.2);
  desktop.drag("pane 1", {0.5, 0.5}, {0.5, 0.7});
  desktop.until("a pan", [](const Report& report) { return report["scene"]["view"]["centre"][1] > 0.6; });
  desktop.xdotool({"key", "Home", "F1"});
  CHECK(desktop.until("/scene/view/zoom", 1)["scene"]["view"]["mode"] == "flat");
  desktop.click("help");
}

TEST_CASE("In the window, a scene is saved and opened through the dialogs", "[window]") {
  Desktop desktop({"microlensing/star-field", "--size", "1280x720", "--backend", "cpu"});
  const std::string file = desktop.path("my lens.toml");
  desktop.enter("kappa", "1/4");
  const Report edited = desktop.until("/scene/parameters/kappa", 0.25);
  desktop.through_dialog("ctrl+s", "scene$", "my lens.toml");
  desktop.until("/notice", "Saved " + file);
  CHECK(load_scene(file).get("pixels") == load_scene("microlensing/star-field").get("pixels"));

  desktop.xdotool({"key", "Next"});
  desktop.until("/name", "microlensing/three-methods");
  desktop.through_dialog("ctrl+o", "scene$", "my lens.toml");
  CHECK(desktop.until("/name", file)["scene"] == edited["scene"]);
}

}  // namespace warpglass::test
