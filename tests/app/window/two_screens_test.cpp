// A lecture on two screens under Wayland, where a window cannot be placed.
#include "tests/support/desktop.h"

namespace warpglass::test {

TEST_CASE("On Wayland, the slide and the notes each fill a screen of their own", "[window]") {
  const Scratch scratch;
  const std::string lecture = scratch.write("one.toml", "[[steps]]\ntext = 'One'\nnotes = 'Private'\n");
  constexpr Size output{1024, 640};
  Desktop desktop({lecture}, {}, output, Desktop::Server::weston_with_two_outputs);
  // A blanked slide is all black, so any part of another window would show on it.
  const auto expect_slide_on = [&](int audience) {
    const auto is_blank = [&](int screen) {
      return is_black(desktop.picture_of({1.0 * screen * output.x, 0}, output));
    };
    REQUIRE(eventually([&] { return is_blank(audience) && !is_blank(1 - audience); }));
  };
  const auto point_at = [&](int x, int y) {
    desktop.xdotool({"mousemove", std::to_string(x), std::to_string(y)});
  };
  desktop.until("/presenting", true);
  point_at(output.x - 60, output.y - 28);
  desktop.press({"b"});
  expect_slide_on(1);

  // The last button of the notes swaps the screens.
  desktop.xdotool({"click", "1"});
  point_at(output.x + 20, 20);
  expect_slide_on(0);

  // When the notes close, a clicker's keys still reach the lecture.
  desktop.press({"n"});
  REQUIRE(eventually([&] {
    desktop.press({"Escape"});
    return desktop.settled()["presenting"] == false;
  }));
}

}  // namespace warpglass::test
