// Pictures and videos from the window: live recordings, timelines, stills and renders.
#include <unistd.h>

#include <catch2/generators/catch_generators.hpp>
#include <csignal>

#include "app/scene/library.h"
#include "app/scene/timeline/schedule.h"
#include "tests/support/desktop.h"
#include "tests/support/headless_window.h"
#include "tests/support/video.h"

namespace warpglass::test {
namespace {

constexpr const char* bowl = "shallow-water/thacker-bowl";
const Settings small_bowl{"cells=[40, 40]"};
const WindowSetup small_window{.size = {960, 600}};

std::string only_video(const WindowDriver& window) {
  Settings files = files_in(window.path("takes"));
  // A killed window cannot remove its lock.
  std::erase_if(files, [](const std::string& name) { return name.ends_with(".lock"); });
  REQUIRE(files.size() == 2);
  CHECK(files[1].ends_with(".toml"));
  return window.path("takes/" + files[0]);
}

int count_pixels(const Bitmap& image, const std::function<bool(int, int, int)>& matches) {
  int count = 0;
  for (std::size_t i = 0; i < image.rgb.size(); i += 3)
    count += matches(image.rgb[i], image.rgb[i + 1], image.rgb[i + 2]) ? 1 : 0;
  return count;
}

bool is_indicator_red(int red, int green, int blue) { return red > 190 && green < 80 && blue < 80; }

}  // namespace

TEST_CASE("In the window, one key records a performance, which renders again", "[window]") {
  require_ffmpeg();
  HeadlessWindow window(bowl, small_bowl, small_window);
  window.press({"F9"});
  window.until_recorded(0.5);
  window.click("pane 1");
  window.drag("pane 1", {0.5, 0.5}, {0.7, 0.5});
  window.drag("gravity slider", {0.4, 0.5}, {0.2, 0.5});
  window.press({"space"});
  window.until("/playing", false);
  window.point_at("backend");
  const Report paused = window.settled();
  const double seconds = window.until_recorded(paused["recorded"].get<double>() + 0.5);
  window.click("record");
  window.until_notice("Saved");

  const std::string video = only_video(window);
  const Scene take = load_scene(video);
  const double length = std::stod(probe(video).value("duration", ""));
  CHECK(length > seconds);
  CHECK(std::abs(length - video_seconds(take)) < 0.5);
  CHECK(take.timeline->clicks.size() == 1);
  CHECK(scene_at(take, 0).get("gravity") == Value(9.81));
  CHECK(scene_at(take, length).get("gravity") ==
        Value(paused["scene"]["parameters"]["gravity"].get<double>()));

  const auto live_frame = [&](double at) {
    // The frame is tagged as sRGB, or else the PNG reader may correct its gamma.
    REQUIRE(Process({require_ffmpeg(), "-y", "-ss", std::to_string(at), "-i", video, "-frames:v", "1", "-vf",
                     "setparams=color_trc=iec61966-2-1", window.path("live.png")})
                .wait() == 0);
    return read_png(window.path("live.png"));
  };
  REQUIRE(warpglass({"render", video, "--at", std::to_string(seconds), "--size", "1280x720", "-o",
                     window.path("again.png")})
              .status == 0);
  const Bitmap again = read_png(window.path("again.png"));
  CHECK(difference(again, live_frame(seconds)) < 2);
  CHECK(difference(again, live_frame(0)) > 5);

  window.press({"F8"});
  window.until("the take to play", [](const Report& report) {
    return report["playhead"].is_number() && report["playhead"] > 0.2;
  });
}

TEST_CASE("In the window, a recording has panels and cursor but no indicator, and is completed at the end",
          "[window]") {
  require_ffmpeg();
  HeadlessWindow window(bowl, small_bowl + Settings{"view.mode=flat"},
                        {.size = {960, 600}, .pixel_ratio = 1});
  window.point_at("pane 1", {0.03, 0.95});
  window.press({"shift+F9"});
  window.until_recorded(0);
  CHECK(count_pixels(window.picture_of("record"), is_indicator_red) > 1000);
  const Report controls = window.settled()["controls"];
  const double seconds = window.until_recorded(0.7);
  window.close();

  const std::string video = only_video(window);
  CHECK(std::stod(probe(video).value("duration", "")) > seconds - 0.3);
  CHECK(video_seconds(load_scene(video)) > seconds - 0.3);
  CHECK(load_scene(video).timeline->tracks.contains(position_track));
  REQUIRE(Process({require_ffmpeg(), "-ss", "0.3", "-i", video, "-frames:v", "1", window.path("frame.png")})
              .wait() == 0);
  const Bitmap frame = read_png(window.path("frame.png"));
  CHECK(frame.size.x == 960);
  CHECK(count_pixels(frame, is_indicator_red) < 100);  // The record button has a red dot of its own.
  CHECK(count_pixels(frame, [](int red, int green, int blue) {
          return red > 230 && green > 140 && blue < 90;
        }) > 1000);

  // Only the cursor is white in the pane's dark corner.
  const std::array<int, 4> pane = controls["pane 1"];
  Bitmap corner{{40, 50}};
  for (int y = 0; y < corner.size.y; ++y) {
    const auto row = frame.rgb.begin() + 3 * ((pane[1] + pane[3] - 30 + y) * frame.size.x + pane[0] + 5);
    corner.rgb.insert(corner.rgb.end(), row, row + 3 * corner.size.x);
  }
  CHECK(count_pixels(corner,
                     [](int red, int green, int blue) { return std::min({red, green, blue}) > 235; }) > 40);
}

TEST_CASE("In the real window, a recording survives an interrupt or a kill", "[window]") {
  require_ffmpeg();
  const int signal = GENERATE(SIGINT, SIGKILL);
  const bool is_killed = signal == SIGKILL;
  Desktop desktop(
      {"euler/sod", "--set", "view.at_end=continue", "--size", "800x520", "--recordings", "takes"});
  desktop.press({"shift+F9"});
  // A killed program leaves only what it has flushed, which it does every two seconds.
  const double seconds = desktop.until_recorded(is_killed ? 3.5 : 0.7);
  desktop.window().signal(signal);
  CHECK(desktop.window().wait() == (is_killed ? 1009 : 130));

  const std::string video = only_video(desktop);
  CHECK(std::stod(probe(video).value("duration", "")) > seconds - (is_killed ? 3 : 0.3));
  CHECK(video_seconds(load_scene(video)) > seconds - (is_killed ? 2.5 : 0.3));
  CHECK(load_scene(video).timeline->tracks.contains(position_track));
  REQUIRE(Process({require_ffmpeg(), "-ss", "0.3", "-i", video, "-frames:v", "1", desktop.path("frame.png")})
              .wait() == 0);
  CHECK(read_png(desktop.path("frame.png")).size.x == 800);
}

TEST_CASE("In the window, memory stays flat over a recording, which goes on through a change of scene",
          "[window]") {
  require_ffmpeg();
  // The next scene is a shock tube, whose checkpoints are too small to count.
  HeadlessWindow window("euler/shock-bubble", {"cells=[48, 30]"}, small_window);
  window.press({"F9"});
  window.until_recorded(0.2);
  window.press({"Next"});
  // Each wait is longer than a frame of the video, so each of these frames is captured.
  double seconds = 0;
  const auto record_frames = [&](int count) {
    for (int frame = 0; frame < count; ++frame) seconds = window.until_recorded(seconds + 1.0 / 30);
  };
  record_frames(15);
  const double early = resident_megabytes(getpid());
  record_frames(30);
  CHECK(resident_megabytes(getpid()) < early + 30);  // Keeping those frames would take 80 MB.
  window.close();
  const Settings files = files_in(window.path("takes"));
  REQUIRE(files.size() == 3);
  CHECK(load_scene(window.path("takes/" + files[0])).title == load_scene("euler/shock-tube").title);
  CHECK(load_scene(window.path("takes/" + files[1])).title == load_scene("euler/shock-bubble").title);
  CHECK(std::stod(probe(window.path("takes/" + files[1])).value("duration", "")) > seconds - 0.3);
}

TEST_CASE("In the window, a recording that cannot start says why, and the run goes on", "[window]") {
  if (rerun_in_child({"WARPGLASS_FFMPEG=/bin/false"})) return;
  HeadlessWindow window(bowl, small_bowl, small_window);
  window.press({"F9"});
  CHECK_MENTIONS(window.until_notice("cannot write"), "failed with status 1");
  const Report after = window.until("/recorded", Report());
  window.until("more steps", [&](const Report& report) { return report["position"] > after["position"]; });
}

TEST_CASE("In the window, a user builds a timeline", "[window]") {
  HeadlessWindow window("euler/shock-bubble", {"cells=[48, 30]", "render.seconds=10"}, {.size = {1280, 900}});
  const auto track = [](const std::string& key) { return "/scene/timeline/tracks/" + key; };
  window.press({"l"});
  window.click("playhead", {0.4, 0.5});
  window.until("/playhead", 4.0);
  window.enter("gamma", "1.6");
  window.click("Add keyframe here");
  window.until(track("gamma"), Report::parse("[[0, 1.4], [4, 1.6]]"));
  window.click("playhead", {0.208, 0.5});
  window.until("/scene/parameters/gamma", 1.5);

  window.point_at("gamma 2");
  window.set_button(true);
  window.settled();
  window.point_at("lane gamma", {0.593, 0.5});
  window.until(track("gamma/1/0"), 6);
  window.set_button(false);
  window.click("easing");
  window.click("easing=hold");
  window.enter("item value", "5/4");
  window.until(track("gamma/1"), Report::parse(R"([6, 1.25, "hold"])"));
  window.press({"Delete"});
  window.until(track("gamma"), Report::parse("[[0, 1.4]]"));

  window.click("Caption");
  window.enter("item text", "Look: 100% shock");
  window.until("/scene/timeline/captions", Report::parse(R"([[4, 7, "Look: 100% shock"]])"));
  window.click("Title");
  window.until("/scene/timeline/title", "Shock and bubble");
  window.click("Turntable");
  window.until(track("view.azimuth"), Report::parse(R"([[0, -25], [10, 335, "linear"]])"));
  window.until("the camera to turn",
               [](const Report& report) { return report["scene"]["view"]["azimuth"] > 10; });
  window.press({"l"});
  window.until("/playhead", Report());
}

TEST_CASE("In the window, a still is saved, copied, and opened again", "[window]") {
  HeadlessWindow window(bowl, small_bowl, small_window);
  window.click("pane 1");
  window.settled();
  window.press({"space"});
  window.click("export");
  window.click("720p");
  window.click("Copy the picture");
  window.until("/notice", "Copied the picture, 1280 × 720");
  CHECK(std::get<Bitmap>(window.desktop().clipboard).size == Size{1280, 720});
  window.press({"ctrl+p"});
  window.choose_file("Save a picture", "my still.png");
  const std::string file = window.path("my still.png");
  window.until("/notice", "Saved " + file);
  REQUIRE(warpglass({"render", file, "-o", window.path("again.png")}).status == 0);
  CHECK(difference(read_png(file), read_png(window.path("again.png"))) == 0);
  window.press({"ctrl+o"});
  window.choose_file("Open a scene", "my still.png");
  CHECK(window.until("/name", file)["scene"]["parameters"]["cells"][0] == 40);
}

TEST_CASE("In the window, a video is rendered, and another is cancelled", "[window]") {
  require_ffmpeg();
  HeadlessWindow window(
      bowl, small_bowl + Settings{"render.size=[320, 180]", "render.seconds=0.5", "render.fps=12"},
      small_window);
  window.press({"space"});
  window.press({"ctrl+e"});
  window.choose_file("Render a video", "short.mp4");
  window.until("/notice", "Saved " + window.path("short.mp4"));
  CHECK(decode(window.path("short.mp4")).size() == 6);

  window.click("export");
  window.enter("render.seconds", "5000");
  window.until("/scene/render/seconds", 5000);
  window.press({"Escape"});
  window.press({"ctrl+e"});
  window.choose_file("Render a video", "long.mp4");
  window.until("progress", [](const Report& report) {
    return report["rendered"].is_number() && report["rendered"] > 1e-4;
  });
  window.click("Cancel the render");
  const std::string notice = window.until_notice("Cancelled");
  CHECK_MENTIONS(notice,
                 "the first " + std::to_string(decode(window.path("long.mp4")).size()) + " of 60000 frames");
}

}  // namespace warpglass::test
