#include "tests/support/desktop.h"
#include "tests/support/video.h"

namespace warpglass::test {

using Report = Desktop::Report;

TEST_CASE("In the window, a lecture fills the screen and follows a clicker", "[window]") {
  Desktop desktop({"lectures/how-a-gpu-works", "--step", "9"});
  const Report first = desktop.until("/presenting", true);
  CHECK(!first["controls"].contains("scene"));
  desktop.until("the full screen",
                [](const Report& report) { return report["controls"]["stride slider"][1] > 800; });
  desktop.drag("stride slider", {0.05, 0.5}, {0.99, 0.5});
  desktop.until("/scalars/sectors", 32);

  desktop.xdotool({"key", "Next"});
  CHECK(desktop.until("/step", 10)["scene"]["parameters"]["stride"] == 8);
  desktop.xdotool({"key", "period"});
  desktop.settled();
  CHECK(count_colours(desktop.picture_of("stride slider")) == 1);
  desktop.xdotool({"key", "Next"});
  CHECK(desktop.settled()["step"] == 10);
  const Bitmap lit = desktop.picture_of("stride label");
  CHECK(count_colours(lit) > 1);
  desktop.xdotool({"mousemove", "10", "10", "key", "s"});
  desktop.settled();
  CHECK(desktop.picture_of("stride label").rgb.back() < lit.rgb.back() / 2);

  desktop.xdotool({"key", "n"});
  desktop.focus("Presenter");
  desktop.xdotool({"key", "Prior"});
  desktop.until("/step", 9);
  desktop.xdotool({"key", "n"});
  desktop.focus("Warpglass$");
  desktop.xdotool({"key", "Escape"});
  desktop.until("/presenting", false);
  desktop.click("reveal button");
  desktop.until("/scene/parameters/reveal", true);
  desktop.xdotool({"key", "F5"});
  CHECK(desktop.until("/presenting", true)["step"] == 9);
}

TEST_CASE("In the window, a lecturer looks inside a run, changes its kernel, and keeps that as a step",
          "[window]") {
  Desktop desktop({"shallow-water/dam-break", "--set", "cells=[160, 100]", "--size", "1280x720"});
  desktop.click("machine");
  CHECK(desktop.until("/trial/variant", "tuned")["trial"]["difference"] < 1e-5);
  desktop.click("inspect.overlay");
  desktop.click("inspect.overlay=blocks");
  desktop.until("/scene/view/mode", "flat");
  desktop.click("kernels");
  desktop.click("kernels=portable");
  desktop.click("inspect.block");
  desktop.click("inspect.block=16x16");
  const Report switched = desktop.until("/trial/variant", "portable, 16 × 16");
  CHECK(switched["trial"]["difference"] == 0);
  CHECK(switched["controls"].contains("overlay"));
  if (switched["interop"] == true) {
    desktop.click("inspect.interop");
    desktop.until("/interop", false);
  }
  for (const std::string page : {"schedule", "timeline", "roofline", "source"}) {
    desktop.click("inspect.panel=" + page);
    desktop.until("/scene/inspect/panel", page);
    CHECK(eventually([&] { return count_colours(desktop.picture_of("machine panel")) > 20; }));
  }

  desktop.xdotool({"key", "ctrl+t"});
  desktop.focus("Add this as a step");
  desktop.xdotool({"type", "Blocks\tSixteen by sixteen"});
  desktop.xdotool({"key", "Return"});
  desktop.until("the notice", [](const Report& report) {
    return report["notice"].get<std::string>().starts_with("Added step 1");
  });
  CHECK_MENTIONS(bytes_of(desktop.path("lecture.toml")),
                 "title = \"Blocks\"\ncaption = \"Sixteen by sixteen\"");
  desktop.focus("Warpglass$");
  desktop.xdotool({"key", "F5"});
  const Report presented = desktop.until("/presenting", true);
  CHECK(presented["scene"]["inspect"]["block"] == "16x16");
  CHECK(presented["controls"].contains("kernels"));
}

TEST_CASE("In the window, the next step's kernels are compiled while this one is on show",
          "[window][opencl]") {
  device_for(Backend::opencl);
  const Scratch scratch;
  const std::string lecture =
      scratch.write("two.toml", "[[steps]]\nscene = 'heat'\n[[steps]]\nscene = 'wave'\n");
  Desktop desktop({lecture, "--backend", "opencl", "--size", "800x520"},
                  {"XDG_CACHE_HOME=" + scratch.path("cache")});
  CHECK(eventually([&] {
    const std::string folder = scratch.path("cache/warpglass/programs/");
    return std::ranges::any_of(files_in(folder), [&](const std::string& name) {
      return bytes_of(folder + name).find("move_membrane") != std::string::npos;
    });
  }));
  CHECK(desktop.settled()["step"] == 1);
}

}  // namespace warpglass::test
