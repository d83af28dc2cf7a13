#include <csignal>

#include "app/scene/library.h"
#include "tests/support/desktop.h"

namespace warpglass::test {
namespace {

using Report = Desktop::Report;

const Settings bubble{"euler/shock-bubble", "--set", "cells=[64, 40]",   "--set",
                      "view.field=density", "--set", "view.at_end=stop", "--size",
                      "1280x1000"};

}  // namespace

TEST_CASE("In the window, a user compares two runs, and undoes it", "[window]") {
  Desktop desktop(bubble + Settings{"--set", "view.flat_out=true"});
  desktop.click("compare");
  desktop.enter("constants.bubble", "3");
  desktop.until("/scene/compare/a/constants.bubble", 0.1);
  desktop.until("the end", [](const Report& report) {
    return report["at_end"] == true && report["scalars"]["density_difference_max"] > 1;
  });
  desktop.point_at("backend");
  CHECK((desktop.picture_of("pane 1").rgb != desktop.picture_of("pane 1 A").rgb));
  desktop.click("Wipe");
  desktop.drag("pane 1", {0.5, 0.5}, {0.2, 0.5});
  const Report wiped = desktop.until("the wipe to move", [](const Report& report) {
    return report["scene"]["view"].value("wipe", 1.0) < 0.3;
  });
  CHECK(!wiped["scene"]["view"].contains("centre"));
  desktop.click("Difference");
  CHECK(count_colours(desktop.picture_of("pane 1")) > 30);
  desktop.click("Race");
  desktop.until("/scene/compare/race", true);

  desktop.xdotool({"key", "ctrl+z"});
  desktop.until("no race", [](const Report& report) { return !report["scene"]["compare"].contains("race"); });
  desktop.click("Redo");
  desktop.until("/scene/compare/race", true);
  CHECK(desktop.window().out().empty());
}

TEST_CASE("In the window, a user draws a transfer function", "[window]") {
  Desktop desktop({"euler-3d/explosion", "--set", "cells=[16, 16, 16]", "--set", "end_time=0.02", "--set",
                   "view.at_end=stop", "--size", "1280x1000"});
  desktop.until("/at_end", true);
  const Bitmap before = desktop.picture_of("pane 1");
  desktop.drag("transfer", {0.01, 0.88}, {0.99, 0.88});
  desktop.until("a low curve", [](const Report& report) {
    const Report& knots = report["scene"]["view"]["transfer"];
    return knots.size() > 20 && knots[1][1] < 0.1 && knots[knots.size() - 2][1] < 0.1;
  });
  CHECK((desktop.picture_of("pane 1").rgb != before.rgb));
}

TEST_CASE("In the window, a user sweeps two parameters and opens a tile", "[window]") {
  Desktop desktop(bubble);
  desktop.xdotool({"key", "w"});
  desktop.until("/swept", 4);
  desktop.enter("axis 1 values", "0.5:1.5:3");
  desktop.click("axis 2");
  desktop.click("axis 2=scheme");
  desktop.until("/swept", 12);
  desktop.enter("axis 2 values", "minmod,lax-friedrichs");
  desktop.until("/swept", 6);
  desktop.click("scalar");
  desktop.click("scalar=energy");
  desktop.until("/scene/sweep/scalar", "energy");
  CHECK(count_colours(desktop.picture_of("tile 1")) > 30);
  CHECK((desktop.picture_of("tile 1").rgb != desktop.picture_of("tile 5").rgb));
  CHECK(desktop.settled()["controls"].contains("cell 6"));

  desktop.click("tile 6");
  const Report opened = desktop.until("/swept", Report());
  CHECK(opened["scene"]["constants"]["bubble"]["value"] == 1.5);
  CHECK(opened["scene"]["parameters"]["scheme"] == "lax-friedrichs");
  desktop.click("sweep");
  desktop.until("/swept", 6);
  desktop.xdotool({"key", "ctrl+m"});
  desktop.until("a command", [](const Report& report) {
    return report.value("notice", "")
        .ends_with("--vary constants.bubble=0.5:1.5:3 --vary scheme=minmod,lax-friedrichs --out sweep");
  });
  CHECK(desktop.window().out().empty());
}

TEST_CASE("In the window, a user measures, locks the colours, rewinds and exports", "[window]") {
  Desktop desktop(bubble + Settings{"--set", "view.speed=0.2", "--set", "view.range=[]"});
  desktop.click("tool");
  desktop.click("tool=probe");
  desktop.click("pane 1");
  desktop.click("tool");
  desktop.click("tool=line");
  desktop.drag("pane 1", {0.3, 0.4}, {0.7, 0.4});
  desktop.click("group Measure");
  desktop.click("measure.time_step");
  desktop.xdotool({"key", "r"});
  desktop.settled();
  const Report end = desktop.until("/at_end", true);
  for (const char* table : {"line", "probes", "time_step"}) CHECK(end["tables"][table] > 20);
  CHECK(std::abs(end["scene"]["measure"]["probes"][0][0].get<double>() - 0.8) < 0.01);
  desktop.click("group Measure");
  desktop.click("group View");
  desktop.click("lock range");
  desktop.until("a range", [](const Report& report) {
    return report["scene"]["view"]["fields"]["density"]["range"].size() == 2;
  });

  desktop.click("scrubber");
  const Report back = desktop.until("/at_end", false);
  CHECK(std::abs(back["position"].get<double>() - 0.18) < 0.02);
  desktop.xdotool({"key", "space"});
  CHECK(desktop.until("/at_end", true)["scalars"] == end["scalars"]);

  desktop.through_dialog("ctrl+d", "data$", "field.npy");
  desktop.until("/notice", "Saved " + desktop.path("field.npy"));
  CHECK(read_npy(desktop.path("field.npy")).size() == std::size_t{64} * 40);
  desktop.through_dialog("ctrl+d", "data$", "field.vti");
  desktop.until("/notice", "Saved " + desktop.path("field.vti"));
  CHECK_MENTIONS(bytes_of(desktop.path("field.vti")), R"(WholeExtent="0 64 0 40 0 0")");
  desktop.click("export");
  desktop.click("export probes");
  desktop.through_dialog("", "data$", "probes.csv");
  desktop.until("/notice", "Saved " + desktop.path("probes.csv"));
  CHECK(bytes_of(desktop.path("probes.csv")).starts_with("time,probe_1\n0,1\n"));
  CHECK(desktop.window().out().empty());
}

TEST_CASE("In the window, the scene comes back after a crash, and only then", "[window]") {
  const Scratch scratch;
  const Settings state{"XDG_STATE_HOME=" + scratch.path("")};
  {
    Desktop desktop(bubble, state);
    desktop.enter("gamma", "1.25");
    REQUIRE(
        eventually([&] { return Process({"grep", "-rq", "gamma = 1.25", scratch.path("")}).wait() == 0; }));
    desktop.window().signal(SIGKILL);
  }
  {
    Desktop desktop({"--size", "900x600"}, state);
    CHECK_MENTIONS(desktop.until("/scene/parameters/gamma", 1.25)["notice"], "did not close properly");
  }
  Desktop desktop({"--size", "900x600"}, state);
  CHECK(desktop.settled()["name"] == opening_scene);
  desktop.xdotool({"key", "ctrl+l"});
  desktop.until("/scene/parameters/gamma", 1.25);
}

}  // namespace warpglass::test
