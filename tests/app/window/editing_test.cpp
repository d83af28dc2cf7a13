// The basics of the window: picking a scene, typing values, steering the camera, saving and opening.
#include "app/scene/library.h"
#include "render/colour_map.h"
#include "tests/support/headless_window.h"

namespace warpglass::test {
namespace {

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
  HeadlessWindow window(opening_scene, {"cells=[80, 50]"});
  window.until("the opening scene to move", [](const Report& report) {
    return report["name"] == opening_scene && report["position"] > 0;
  });
  CHECK(count_colours(window.picture_of("pane 1")) > 400);

  window.click("scene");
  CHECK(eventually([&] { return count_colours(window.picture_of("shallow-water/dam-break")) > 50; }));
  window.click("shelf=euler");
  window.click("euler/shock-bubble");
  window.until("/name", "euler/shock-bubble");
  window.click("field");
  window.click("field=density");
  window.press({"space"});
  const double paused_at = window.until("/playing", false)["position"];
  CHECK(paused_at > 0);
  const Bitmap plain = window.picture_of("gravity label");
  window.point_at("gamma label");
  // A tooltip comes to cover it.
  CHECK(eventually([&] { return window.picture_of("gravity label").rgb != plain.rgb; }));
  window.point_at("backend");
  const Bitmap still = window.picture_of("pane 1");
  CHECK((window.picture_of("pane 1").rgb == still.rgb));

  // While the run is paused, the restart shows the initial state: a disc of the new density, and of a known
  // area.
  window.enter("constants.bubble", "3");
  window.until("/scene/constants/bubble/value", 3);
  window.until("/position", 0.0);
  const Bitmap initial = window.picture_of("pane 1");
  const double disc = fraction_of_colour(initial, colour_map("magma").at(3.0 / 6));
  const double still_air = fraction_of_colour(initial, colour_map("magma").at(1.0 / 6));
  CHECK(std::abs(disc / (disc + still_air) / (std::numbers::pi * 0.04 / 1.5) - 1) < 0.06);

  window.press({"Right", "Right"});
  window.until("/scalars/steps", 2);
  window.drag("constants.radius slider", {0.5, 0.5}, {0.01, 0.5});
  window.until("/scene/constants/radius/value", 0.05);
  window.click("constants.radius reset");
  window.until("/scene/constants/radius/value", 0.2);
  window.click("Play or pause");
  window.until("the run to go on", [](const Report& report) { return report["position"] > 0; });
  window.press({"ctrl+q"});
  CHECK(window.desktop().was_asked_to_quit);
}

TEST_CASE("In the window, a bad formula is explained and the last good one stands", "[window]") {
  HeadlessWindow window("minimise/landscape-2d", {"view.flat_out=true"});
  const Report before = window.until("/at_end", true);
  window.enter("function", "(x - 1)^2 + sqr(y)");
  const Report refused =
      window.until("a notice", [](const Report& report) { return !report.value("notice", "").empty(); });
  CHECK_MENTIONS(refused["notice"], "function: column 13");
  CHECK(refused["scalars"] == before["scalars"]);
  // The typed letters include shortcuts, and a space.
  CHECK(refused["scene"] == before["scene"]);
  CHECK(refused["playing"] == true);

  // What was typed is still there. Mend it by way of the clipboard.
  window.click("function");
  window.settled();
  window.press({"ctrl+End", "BackSpace", "BackSpace", "BackSpace", "BackSpace", "BackSpace", "BackSpace",
                "ctrl+a", "ctrl+c", "ctrl+End", "ctrl+v"});
  CHECK(window.platform().pasted_text() == "(x - 1)^2 + ");
  window.type("7");
  window.press({"Return"});
  window.until("/scene/parameters/function", "(x - 1)^2 + (x - 1)^2 + 7");
  CHECK(window.until("/scalars/best_value", 7).value("notice", "?").empty());
}

TEST_CASE("The window does not come to rest while typed letters wait", "[window]") {
  HeadlessWindow window("minimise/landscape-2d", {"view.flat_out=true"});
  window.until("/idle", true);
  std::string formula = "x^2 + y^2";
  for (int term = 0; term < 30; ++term) formula += " + 1";
  window.enter("function", formula);
  CHECK(window.until("/scalars/best_value", 30)["scene"]["parameters"]["function"] == formula);
}

TEST_CASE("In the window, a box takes a long formula, and a pair can be typed one end at a time",
          "[window]") {
  HeadlessWindow window("euler", {"cells=[32, 32]"}, {.size = {1280, 900}});
  const std::string formula = "0.1 * exp(-x / 1000) * sqrt(pi) * cos(y) + 0.2 * tanh(x * y)";
  const Report before = window.settled();
  window.enter("v", formula);
  CHECK(window.until("/scene/parameters/v", formula)["scene"]["view"] == before["scene"]["view"]);
  window.click("group Grid");
  window.enter("x 1", "10");
  window.enter("x 2", "20");
  window.until("/scene/parameters/x", {10, 20});
}

TEST_CASE("In the window, the mouse drops water and steers the camera", "[window]") {
  HeadlessWindow window("shallow-water/thacker-bowl", {"cells=[60, 60]"}, {.size = {940, 560}});
  window.press({"space"});
  const Report before = window.until("/playing", false);
  window.click("pane 1");
  window.until("more water", [&](const Report& report) {
    return report["scalars"]["mass"] > before["scalars"]["mass"].get<double>() + 1e-4;
  });
  window.drag("pane 1", {0.5, 0.5}, {0.7, 0.5});
  window.until("an orbit", [](const Report& report) { return report["scene"]["view"]["azimuth"] < -40; });
  window.press({"v"});
  window.turn_wheel(1);
  window.until("/scene/view/zoom", 1.2);
  window.drag("pane 1", {0.5, 0.5}, {0.5, 0.7});
  window.until("a pan", [](const Report& report) { return report["scene"]["view"]["centre"][1] > 0.6; });
  window.press({"Home", "F1"});
  CHECK(window.until("/scene/view/zoom", 1)["scene"]["view"]["mode"] == "flat");
  window.click("help");
}

TEST_CASE("In the window, a scene is saved and opened through the dialogs", "[window]") {
  HeadlessWindow window("microlensing/star-field", {}, {.backend = Backend::cpu});
  const std::string file = window.path("my lens.toml");
  window.enter("kappa", "1/4");
  const Report edited = window.until("/scene/parameters/kappa", 0.25);
  window.press({"ctrl+s"});
  window.choose_file("Save the scene", "my lens.toml");
  window.until("/notice", "Saved " + file);
  CHECK(load_scene(file).get("pixels") == load_scene("microlensing/star-field").get("pixels"));

  window.press({"Next"});
  window.until("/name", "microlensing/three-methods");
  window.press({"ctrl+o"});
  window.choose_file("Open a scene", "my lens.toml");
  CHECK(window.until("/name", file)["scene"] == edited["scene"]);
}

TEST_CASE("A window that is idle or hidden draws no frames, and a hidden run waits", "[window]") {
  HeadlessWindow window("euler/sod", {"view.at_end=continue"});
  const auto show = [&window](bool is_visible) {
    Surface surface = window.platform().surface();
    surface.is_visible = is_visible;
    window.platform().set_surface(surface);
  };
  window.until("the run to start", [](const Report& report) { return report["position"] > 0; });
  show(false);
  const Report hidden = window.settled();
  CHECK(window.settled()["frames"] == hidden["frames"]);
  CHECK(eventually([&] { return window.settled()["position"] == window.settled()["position"]; }));
  const Report waiting = window.settled();
  show(true);
  window.until("the run to go on", [&](const Report& report) {
    return report["frames"] > waiting["frames"] && report["position"] > waiting["position"];
  });

  window.press({"space"});
  const Report idle = window.until("/idle", true);
  CHECK(window.settled()["frames"] == idle["frames"]);
  window.point_at("pane 1");
  CHECK(window.settled()["frames"] > idle["frames"]);
}

TEST_CASE("The shell keeps the theme, the size of text and the recent files for the next start", "[window]") {
  HeadlessWindow window("euler/sod");
  window.press({"t", "ctrl+s"});
  window.choose_file("Save the scene", "mine.toml");
  window.choose(Action::larger_text);
  window.platform().shell().finish(WindowSize{{900, 600}});
  const Preferences saved = Preferences::load();
  CHECK(saved.theme == Theme::light);
  CHECK(saved.magnification > 1);
  CHECK(saved.recent == Settings{window.path("mine.toml")});
  CHECK(saved.window.size == Size{900, 600});
  CHECK(load_scene(Autosave::last_scene()).title == load_scene("euler/sod").title);
}

}  // namespace warpglass::test
