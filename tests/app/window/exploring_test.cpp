// Exploring in the window: comparisons, sweeps, measurements, rewinding and exports.
#include <cmath>

#include "tests/support/headless_window.h"

namespace warpglass::test {
namespace {

const Settings small_bubble{"cells=[64, 40]", "view.field=density", "view.at_end=stop"};
const WindowSetup tall_window{.size = {1280, 1000}};

}  // namespace

TEST_CASE("In the window, a user compares two runs, and undoes it", "[window]") {
  HeadlessWindow window("euler/shock-bubble", small_bubble + Settings{"view.flat_out=true"}, tall_window);
  window.click("compare");
  window.enter("constants.bubble", "3");
  window.until("/scene/compare/a/constants.bubble", 0.1);
  window.until("the end", [](const Report& report) {
    return report["at_end"] == true && report["scalars"]["density_difference_max"] > 1;
  });
  window.point_at("backend");
  CHECK((window.picture_of("pane 1").rgb != window.picture_of("pane 1 A").rgb));
  window.click("Wipe");
  window.drag("pane 1", {0.5, 0.5}, {0.2, 0.5});
  const Report wiped = window.until("the wipe to move", [](const Report& report) {
    return report["scene"]["view"].value("wipe", 1.0) < 0.3;
  });
  CHECK(!wiped["scene"]["view"].contains("centre"));
  window.click("Difference");
  CHECK(count_colours(window.picture_of("pane 1")) > 30);
  window.click("Race");
  window.until("/scene/compare/race", true);

  window.press({"ctrl+z"});
  window.until("no race", [](const Report& report) { return !report["scene"]["compare"].contains("race"); });
  window.click("Redo");
  window.until("/scene/compare/race", true);
}

TEST_CASE("In the window, a user draws a transfer function", "[window]") {
  HeadlessWindow window("euler-3d/explosion", {"cells=[16, 16, 16]", "end_time=0.02", "view.at_end=stop"},
                        tall_window);
  window.until("/at_end", true);
  const Bitmap before = window.picture_of("pane 1");
  window.drag("transfer", {0.01, 0.88}, {0.99, 0.88});
  window.until("a low curve", [](const Report& report) {
    const Report& knots = report["scene"]["view"]["transfer"];
    return knots.size() > 20 && knots[1][1] < 0.1 && knots[knots.size() - 2][1] < 0.1;
  });
  CHECK((window.picture_of("pane 1").rgb != before.rgb));
}

TEST_CASE("In the window, a user sweeps two parameters and opens a tile", "[window]") {
  HeadlessWindow window("euler/shock-bubble", small_bubble, tall_window);
  window.press({"w"});
  window.until("/swept", 4);
  window.enter("axis 1 values", "0.5:1.5:3");
  window.click("axis 2");
  window.click("axis 2=scheme");
  window.until("/swept", 12);
  window.enter("axis 2 values", "minmod,lax-friedrichs");
  window.until("/swept", 6);
  window.click("scalar");
  window.click("scalar=energy");
  window.until("/scene/sweep/scalar", "energy");
  CHECK(count_colours(window.picture_of("tile 1")) > 30);
  CHECK((window.picture_of("tile 1").rgb != window.picture_of("tile 5").rgb));
  CHECK(window.settled()["controls"].contains("cell 6"));

  window.click("tile 6");
  const Report opened = window.until("/swept", Report());
  CHECK(opened["scene"]["constants"]["bubble"]["value"] == 1.5);
  CHECK(opened["scene"]["parameters"]["scheme"] == "lax-friedrichs");
  window.click("sweep");
  window.until("/swept", 6);
  window.press({"ctrl+m"});
  window.until("a command", [](const Report& report) {
    return report.value("notice", "")
        .ends_with("--vary constants.bubble=0.5:1.5:3 --vary scheme=minmod,lax-friedrichs --out sweep");
  });
  CHECK(window.settled()["notice"] == "Copied: " + window.platform().pasted_text());
}

TEST_CASE("In the window, a user measures, locks the colours, rewinds and exports", "[window]") {
  HeadlessWindow window("euler/shock-bubble", small_bubble + Settings{"view.speed=1", "view.range=[]"},
                        tall_window);
  window.click("tool");
  window.click("tool=probe");
  window.click("pane 1");
  window.click("tool");
  window.click("tool=line");
  window.drag("pane 1", {0.3, 0.4}, {0.7, 0.4});
  window.click("group Measure");
  window.click("measure.time_step");
  window.press({"r"});
  window.settled();
  const Report end = window.until("/at_end", true);
  for (const char* table : {"line", "probes", "time_step"}) CHECK(end["tables"][table] > 20);
  CHECK(std::abs(end["scene"]["measure"]["probes"][0][0].get<double>() - 0.8) < 0.01);
  window.click("group Measure");
  window.click("group View");
  window.click("lock range");
  window.until("a range", [](const Report& report) {
    return report["scene"]["view"]["fields"]["density"]["range"].size() == 2;
  });

  window.click("scrubber");
  const Report back = window.until("/at_end", false);
  CHECK(std::abs(back["position"].get<double>() - 0.18) < 0.02);
  window.press({"space"});
  CHECK(window.until("/at_end", true)["scalars"] == end["scalars"]);

  window.press({"ctrl+d"});
  window.choose_file("Export data", "field.npy");
  window.until("/notice", "Saved " + window.path("field.npy"));
  CHECK(read_npy(window.path("field.npy")).size() == std::size_t{64} * 40);
  window.press({"ctrl+d"});
  window.choose_file("Export data", "field.vti");
  window.until("/notice", "Saved " + window.path("field.vti"));
  CHECK_MENTIONS(bytes_of(window.path("field.vti")), R"(WholeExtent="0 64 0 40 0 0")");
  window.click("export");
  window.click("export probes");
  window.choose_file("Export data", "probes.csv");
  window.until("/notice", "Saved " + window.path("probes.csv"));
  CHECK(bytes_of(window.path("probes.csv")).starts_with("time,probe_1\n0,1\n"));
}

TEST_CASE("In the window, a cloud of stars is orbited from below, zoomed towards the cursor, and put back",
          "[window]") {
  HeadlessWindow window("nbody/plummer", {"count=50", "trails=5", "view.elevation=10"});
  const auto view = [](const Report& report, const char* key) {
    return report["scene"]["view"].value(key, 0.5);
  };
  window.drag("pane 1", {0.5, 0.8}, {0.5, 0.3});
  window.until("a view from below", [&](const Report& report) { return view(report, "elevation") < -20; });
  window.point_at("pane 1", {0.5, 0.1});
  window.turn_wheel(3);
  window.until("a higher centre", [&](const Report& report) { return view(report, "centre_z") > 0.55; });
  window.press({"Home"});
  window.until("the first view", [&](const Report& report) {
    return view(report, "elevation") == 10 && view(report, "centre_z") == 0.5;
  });
}

}  // namespace warpglass::test
