#include <cmath>

#include "tests/support/desktop.h"

namespace warpglass::test {
namespace {

using Report = Desktop::Report;

const Settings small{"--set", "pixels=128", "--set", "rays=9", "--size", "1280x720"};

}  // namespace

TEST_CASE("In the window, a user drags a source, adds a star, draws a track and exports the map",
          "[window]") {
  Desktop desktop(
      Settings{"microlensing/micro-images", "--set", "source=[0, 0]", "--set", "source_size=0.3"} + small);
  const Report first = desktop.until("/at_end", true);
  const auto parameter = [&](const std::string& key, const std::function<bool(const Report&)>& is_right) {
    return desktop.until(key, [&](const Report& report) {
      return report["scene"]["parameters"].contains(key) && is_right(report["scene"]["parameters"][key]) &&
             report["at_end"] == true;
    });
  };
  desktop.drag("pane 1", {0.5, 0.5}, {0.7, 0.5});
  parameter("source", [](const Report& place) { return place[0] > 1; });
  CHECK(desktop.settled()["scalars"]["magnification_in_view"] != first["scalars"]["magnification_in_view"]);

  desktop.click("tool");
  desktop.click("tool=star");
  desktop.click("pane 2", {0.4, 0.5});
  desktop.until("/scalars/star_count", first["scalars"]["star_count"].get<double>() + 1);
  desktop.click("tool");
  desktop.click("tool=track");
  desktop.drag("pane 1", {0.3, 0.5}, {0.7, 0.45});
  parameter("track", [](const Report& ends) { return ends.size() == 2 && ends[1][0] > 1; });

  desktop.point_at("pane 1", {0.7, 0.5});
  desktop.xdotool({"click", "--repeat", "4", "--delay", "100", "4"});
  const Report zoomed = parameter("zoom", [](const Report& zoom) { return zoom > 2; });
  CHECK(zoomed["scene"]["parameters"]["centre"][0] > 0.3);
  CHECK(!zoomed["scene"]["view"].contains("zoom"));

  desktop.click("export");
  desktop.click("export map.bin");
  desktop.through_dialog("", "Export data", "mine.bin");
  desktop.until("the files", [&](const Report& /*report*/) {
    return std::filesystem::exists(desktop.path("mapmeta.dat"));
  });
  CHECK(std::filesystem::file_size(desktop.path("mine.bin")) == std::uintmax_t{4} * 128 * 128);
}

TEST_CASE("In the window, stars move, and an edit shows at the same moment", "[window]") {
  Desktop desktop(Settings{"microlensing/moving-stars", "--set", "measure.probes=[[0, 0]]"} + small);
  desktop.until("time to pass", [](const Report& report) { return report["scalars"]["time"] > 0.5; });
  desktop.xdotool({"key", "space"});
  desktop.until("/playing", false);
  const Report paused = desktop.settled();
  desktop.enter("kappa", "0.2");
  const Report edited = desktop.until("fewer stars", [&](const Report& report) {
    return report["scalars"]["star_count"] < paused["scalars"]["star_count"];
  });
  CHECK(std::abs(edited["scalars"]["time"].get<double>() - paused["scalars"]["time"].get<double>()) < 0.3);
  CHECK(count_colours(desktop.picture_of("pane 1")) > 100);
}

}  // namespace warpglass::test
