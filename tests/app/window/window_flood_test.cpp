#include <sys/stat.h>

#include "compute/base/files.h"
#include "tests/support/desktop.h"

namespace warpglass::test {

TEST_CASE("In the window, a user adds a source and a section, and moves the rain's slider", "[window]") {
  using Report = Desktop::Report;
  Desktop desktop({"shallow-water", "--set", "cells=[48, 32]", "--set", "x=[0, 300]", "--set", "y=[0, 200]",
                   "--set", "surface=-1", "--set", "end_time=1e6", "--set", "view.speed=20", "--size",
                   "1280x720"});
  const auto until_rows = [&](const std::string& key, std::size_t count) {
    return desktop.until(
        key, [&](const Report& report) { return report["scene"]["parameters"][key].size() == count; });
  };
  desktop.click("tool");
  desktop.click("tool=source");
  desktop.drag("pane 1", {0.4, 0.5}, {0.45, 0.5});
  CHECK(until_rows("sources", 1)["scene"]["parameters"]["sources"][0][2] > 10);
  desktop.until("water", [](const Report& report) { return report["scalars"]["volume_in"] > 100; });
  desktop.click("pane 1", {0.4, 0.5});
  until_rows("sources", 0);

  desktop.click("tool");
  desktop.click("tool=section");
  desktop.drag("pane 1", {0.6, 0.3}, {0.6, 0.7});
  // The run goes on through these edits.
  CHECK(until_rows("sections", 1)["scalars"]["mass"] > 100);

  desktop.click("rain slider", {0.5, 0.5});
  desktop.until("rain", [](const Report& report) { return report["scene"]["parameters"]["rain"] > 500; });
}

TEST_CASE("In the window, a user chooses the column of a table that is in doubt, and a pipe hangs nothing",
          "[window]") {
  Desktop desktop({"shallow-water", "--set", "cells=[16, 16]", "--set", "surface=1", "--size", "1280x900"});
  write_file(desktop.path("tide.csv"), {"time,upper (cm),lower (cm)\n0,100,90\n60,110,95\n"});
  for (const std::string group : {"Water", "Initial state", "Files and gauges"})
    desktop.click("group " + group);
  desktop.enter("wave", "tide.csv");
  desktop.click("level_column level");
  desktop.click("level_column level=lower (cm)");
  desktop.until("/scene/parameters/level_column", "lower (cm)");
  CHECK(desktop.until("/notice", "")["scene"]["parameters"]["wave"].get<std::string>().ends_with("tide.csv"));
  CHECK(desktop.settled()["controls"].contains("input wave"));

  REQUIRE(mkfifo(desktop.path("pipe").c_str(), 0600) == 0);
  desktop.enter("wave", "pipe");
  desktop.until("a refusal", [](const Desktop::Report& report) {
    return report["notice"].dump().find("it is a pipe") != std::string::npos;
  });
}

}  // namespace warpglass::test
