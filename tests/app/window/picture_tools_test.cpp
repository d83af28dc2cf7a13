// Images in the window and in sweeps: dropping, dragging, exporting and comparing them.
#include <cmath>

#include "app/scene/library.h"
#include "compute/io/pictures.h"
#include "compute/simulations/imaging/register/phantom.h"
#include "render/gl/png.h"
#include "tests/support/headless_window.h"

namespace warpglass::test {
namespace {

const Settings one_small_picture{"pixels=64", "view.flat_out=true", "view.panes=1"};

/// The share of a picture's pixels that are clearly amber or blue, as the chequerboard is.
double colourful_share(const Bitmap& image) {
  double count = 0;
  for (std::size_t i = 0; i < image.rgb.size(); i += 3)
    count += std::abs(image.rgb[i] - image.rgb[i + 2]) > 40 ? 1 : 0;
  return count / static_cast<double>(image.size.count());
}

}  // namespace

TEST_CASE("In the window, pictures are dropped in turn, and the result is exported", "[window][register]") {
  HeadlessWindow window("register/rigid", one_small_picture + Settings{"view.field=result"});
  const registration::Phantom pair = registration::make_phantom({.pixels = 80, .planted_angle = 70});
  write_pixels(window.path("a.png"), pair.fixed);
  write_pixels(window.path("b.png"), pair.moving);
  const auto drop = [&](const Settings& names) {
    Settings paths;
    for (const std::string& name : names) paths.push_back(window.path(name));
    window.until("/at_end", true);
    window.platform().shell().drop(paths);
  };
  const auto until_angle = [&](double degrees) {
    return window.until("an angle of " + std::to_string(degrees), [&](const Report& report) {
      return report["at_end"] == true && std::abs(report["scalars"]["angle"].get<double>() - degrees) < 0.1;
    });
  };
  drop({"a.png"});
  until_angle(0);
  drop({"b.png"});
  until_angle(70);
  drop({"b.png", "a.png"});
  until_angle(-70);
  window.press({"ctrl+z"});
  until_angle(70);

  window.press({"ctrl+d"});
  window.choose_file("Export data", "mine.png");
  window.until("/notice", "Saved " + window.path("mine.png"));
  CHECK(read_pixels(window.path("mine.png")).size == Size{80, 80});
  window.press({"ctrl+d"});
  window.choose_file("Export data", "mine.jpg");
  window.until_notice("must end in .png");

  write_png(window.path("scene.png"), {{1, 1}, {0, 0, 0}}, "format = 1\nbase = 'heat/spreading-spot'\n");
  drop({"scene.png"});
  window.until("/scene/simulation", "heat");
}

TEST_CASE("In the window, a picture that is dragged down or turned starts from there", "[window][register]") {
  HeadlessWindow window("register/rigid",
                        one_small_picture + Settings{"planted_angle=0", "planted_shift=[0, 0]"});
  const auto until_start = [&](const std::string& key, const std::function<bool(const Report&)>& is_right) {
    return window.until(key, [&](const Report& report) {
      return is_right(report["scene"]["parameters"][key]) && report["at_end"] == true;
    });
  };
  window.until("/at_end", true);
  // Rows count downwards, so the fixed picture's centre then lies higher up the moving one.
  window.drag("pane 1", {0.5, 0.5}, {0.5, 0.58});
  const Report back =
      until_start("start_shift", [](const Report& shift) { return shift[1] < -4 && shift[1] > -6; });
  CHECK(back["scalars"]["planted_error"] < 0.05);
  window.click("tool");
  window.click("tool=turn");
  window.drag("pane 1", {0.7, 0.5}, {0.7, 0.58});
  CHECK(until_start("start_angle",
                    [](const Report& angle) { return angle < -5; })["scalars"]["planted_error"] < 0.05);
}

TEST_CASE("In the window, two runs' images are compared side by side and under a wipe",
          "[window][register]") {
  const Settings pair{"subject=pebbles", "compare.a.subject=shell"};
  HeadlessWindow sides("register/rigid", one_small_picture + pair + Settings{"view.compare=side"});
  sides.until("/at_end", true);
  const double of_shell = colourful_share(sides.picture_of("pane 1 A"));
  CHECK(of_shell > 0.03);
  CHECK(colourful_share(sides.picture_of("pane 1")) > 2 * of_shell);
  sides.click("Wipe");
  const double half = colourful_share(sides.picture_of("pane 1"));
  sides.drag("pane 1", {0.5, 0.5}, {0.2, 0.5});
  CHECK(colourful_share(sides.picture_of("pane 1")) > 1.2 * half);
}

TEST_CASE("A sweep's sheet shows images, also when it is made again from the folder", "[register]") {
  opengl();
  const Scratch scratch;
  const Settings sweep{"sweep", "register/rigid",  "--backend", "cpu",        "--set", "pixels=64",
                       "--set", "subject=pebbles", "--vary",    "noise=0,20", "--out", scratch.path("out")};
  for (int round = 0; round < 2; ++round) {
    REQUIRE(warpglass(sweep).status == 0);
    CHECK(colourful_share(read_png(scratch.path("out/sheet.png"))) > 0.15);
    std::filesystem::remove(scratch.path("out/sheet.png"));
  }
}

TEST_CASE("In the window, a drag paints a mask that can be undone, and a dropped mask is taken",
          "[window][inpaint]") {
  HeadlessWindow window("inpaint/writing", {"size=[96, 54]", "damage=none", "view.flat_out=true"});
  const auto until_masked = [&](Interval fraction) {
    return window.until("a masked fraction", [&](const Report& report) {
      return report["at_end"] == true &&
             fraction.contains(report["scalars"]["masked_fraction"].get<double>());
    });
  };
  window.drag("pane 1", {0.2, 0.3}, {0.8, 0.3});
  const Report stroke = until_masked({0.015, 0.06})["scene"]["parameters"]["strokes"].back();
  CHECK(Interval{8, 22}.contains(stroke[3].get<double>()));
  window.press({"Left", "Left", "Left"});
  CHECK(!window.settled()["scene"]["parameters"]["strokes"].empty());
  CHECK(window.until("a pause", [](const Report& report) {
    return report["at_end"] == false;
  })["scalars"]["masked_fraction"] > 0.015);
  window.press({"ctrl+d"});
  window.choose_file("Export data", "early.png");
  window.until_notice("the run was only");
  window.press({"space", "ctrl+z"});
  until_masked({0, 0});

  PixelArray picture{.size = {10, 10}, .channels = 1, .samples = std::vector<std::uint16_t>(100, 120)};
  write_pixels(window.path("picture.png"), picture);
  for (std::size_t i = 0; i < picture.samples.size(); ++i) picture.samples[i] = i < 30 ? 255 : 0;
  write_pixels(window.path("mask.png"), picture);
  window.platform().shell().drop(Settings{window.path("picture.png"), window.path("mask.png")});
  until_masked({0.3, 0.3});
}

TEST_CASE("In the window, a drag stirs a fluid at rest, and a drawn wall is part of the scene",
          "[window][navier-stokes]") {
  HeadlessWindow window("navier-stokes/ink", {"cells=[32, 18]", "jets=[]"});
  CHECK(window.settled()["scalars"]["energy"] == 0);
  window.drag("pane 1", {0.3, 0.5}, {0.6, 0.5});
  window.until("a moving fluid", [](const Report& report) { return report["scalars"]["energy"] > 1e-4; });
  window.click("tool");
  window.click("tool=wall");
  window.drag("pane 1", {0.5, 0.3}, {0.5, 0.6});
  const Report drawn = window.until("a force on the wall",
                                    [](const Report& report) { return report["scalars"].contains("drag"); });
  CHECK(!drawn["scene"]["parameters"]["walls"].empty());
}

}  // namespace warpglass::test
