// The window's tools for a microlensing map.
#include <cmath>

#include "tests/support/headless_window.h"

namespace warpglass::test {
namespace {

const Settings small_map{"pixels=128", "rays=9"};

}  // namespace

TEST_CASE("In the window, a user drags a source, adds a star, draws a track and exports the map",
          "[window]") {
  HeadlessWindow window("microlensing/micro-images",
                        small_map + Settings{"source=[0, 0]", "source_size=0.3"});
  const Report first = window.until("/at_end", true);
  const auto parameter = [&](const std::string& key, const std::function<bool(const Report&)>& is_right) {
    return window.until(key, [&](const Report& report) {
      return report["scene"]["parameters"].contains(key) && is_right(report["scene"]["parameters"][key]) &&
             report["at_end"] == true;
    });
  };
  window.drag("pane 1", {0.5, 0.5}, {0.7, 0.5});
  parameter("source", [](const Report& position) { return position[0] > 1; });
  CHECK(window.settled()["scalars"]["magnification_in_view"] != first["scalars"]["magnification_in_view"]);

  window.click("tool");
  window.click("tool=star");
  window.click("pane 2", {0.4, 0.5});
  window.until("/scalars/star_count", first["scalars"]["star_count"].get<double>() + 1);
  window.click("tool");
  window.click("tool=track");
  window.drag("pane 1", {0.3, 0.5}, {0.7, 0.45});
  parameter("track", [](const Report& ends) { return ends.size() == 2 && ends[1][0] > 1; });

  window.point_at("pane 1", {0.7, 0.5});
  window.turn_wheel(4);
  const Report zoomed = parameter("zoom", [](const Report& zoom) { return zoom > 2; });
  CHECK(zoomed["scene"]["parameters"]["centre"][0] > 0.3);
  CHECK(!zoomed["scene"]["view"].contains("zoom"));

  window.click("export");
  window.click("export map.bin");
  window.choose_file("Export data", "mine.bin");
  CHECK(std::filesystem::exists(window.path("mapmeta.dat")));
  CHECK(std::filesystem::file_size(window.path("mine.bin")) == std::uintmax_t{4} * 128 * 128);

  // A second map would replace the first one's mapmeta.dat, so nothing is written until the user agrees.
  window.click("export");
  window.click("export map.bin");
  window.choose_file("Export data", "second.bin");
  const auto dialog = window.take_dialog<HeadlessPlatform::QuestionDialog>();
  CHECK_MENTIONS(dialog.question.text, "mapmeta.dat");
  CHECK(!std::filesystem::exists(window.path("second.bin")));
  dialog.on_yes();
  CHECK(std::filesystem::exists(window.path("second.bin")));
}

TEST_CASE("In the window, stars move, and an edit shows at the same moment", "[window]") {
  HeadlessWindow window("microlensing/moving-stars", small_map + Settings{"measure.probes=[[0, 0]]"});
  window.until("time to pass", [](const Report& report) { return report["scalars"]["time"] > 0.5; });
  window.press({"space"});
  window.until("/playing", false);
  const Report paused = window.settled();
  window.enter("kappa", "0.2");
  const Report edited = window.until("fewer stars", [&](const Report& report) {
    return report["scalars"]["star_count"] < paused["scalars"]["star_count"];
  });
  CHECK(std::abs(edited["scalars"]["time"].get<double>() - paused["scalars"]["time"].get<double>()) < 0.3);
  CHECK(count_colours(window.picture_of("pane 1")) > 100);
}

}  // namespace warpglass::test
