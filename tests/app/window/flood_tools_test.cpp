// The window's tools and file inputs for a flood.
#include <sys/stat.h>

#include "compute/base/files.h"
#include "tests/support/headless_window.h"

namespace warpglass::test {

TEST_CASE("In the window, a user adds a source and a section, and moves the rain's slider", "[window]") {
  HeadlessWindow window("shallow-water", {"cells=[48, 32]", "x=[0, 300]", "y=[0, 200]", "surface=-1",
                                          "end_time=1e6", "view.speed=20"});
  const auto until_rows = [&](const std::string& key, std::size_t count) {
    return window.until(
        key, [&](const Report& report) { return report["scene"]["parameters"][key].size() == count; });
  };
  window.click("tool");
  window.click("tool=source");
  window.drag("pane 1", {0.4, 0.5}, {0.45, 0.5});
  CHECK(until_rows("sources", 1)["scene"]["parameters"]["sources"][0][2] > 10);
  window.until("water", [](const Report& report) { return report["scalars"]["volume_in"] > 100; });
  window.click("pane 1", {0.4, 0.5});
  until_rows("sources", 0);

  window.click("tool");
  window.click("tool=section");
  window.drag("pane 1", {0.6, 0.3}, {0.6, 0.7});
  // The run goes on through these edits.
  CHECK(until_rows("sections", 1)["scalars"]["mass"] > 100);

  window.click("rain slider", {0.5, 0.5});
  window.until("rain", [](const Report& report) { return report["scene"]["parameters"]["rain"] > 500; });
}

TEST_CASE("In the window, a user chooses the column of a table that is in doubt, and a pipe hangs nothing",
          "[window]") {
  if (rerun_in_child({})) return;
  refuse_new_pipes();  // The program does this once its window is open. It cannot be undone.
  HeadlessWindow window("shallow-water", {"cells=[16, 16]", "surface=1"}, {.size = {1280, 900}});
  write_file(window.path("tide.csv"), {"time,upper (cm),lower (cm)\n0,100,90\n60,110,95\n"});
  for (const std::string group : {"Water", "Initial state", "Files and gauges"})
    window.click("group " + group);
  window.enter("wave", "tide.csv");
  window.click("level_column level");
  window.click("level_column level=lower (cm)");
  window.until("/scene/parameters/level_column", "lower (cm)");
  CHECK(window.until("/notice", "")["scene"]["parameters"]["wave"].get<std::string>().ends_with("tide.csv"));
  CHECK(window.settled()["controls"].contains("input wave"));

  REQUIRE(mkfifo(window.path("pipe").c_str(), 0600) == 0);
  window.enter("wave", "pipe");
  window.until_notice("it is a pipe");
}

}  // namespace warpglass::test
