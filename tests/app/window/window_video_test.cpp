#include <catch2/generators/catch_generators.hpp>
#include <csignal>

#include "app/scene/library.h"
#include "app/scene/timeline/schedule.h"
#include "tests/support/desktop.h"
#include "tests/support/video.h"

namespace warpglass::test {
namespace {

using Report = Desktop::Report;

const Settings bowl{
    "shallow-water/thacker-bowl", "--set", "cells=[40, 40]", "--size", "960x600", "--recordings", "takes"};

double until_recorded(Desktop& desktop, double seconds) {
  return desktop.until("the recording to go on", [seconds](const Report& report) {
    return report["recorded"].is_number() && report["recorded"] > seconds;
  })["recorded"];
}

std::string until_notice(Desktop& desktop, const std::string& start) {
  return desktop.until(
      start, [&](const Report& report) { return report.value("notice", "").starts_with(start); })["notice"];
}

std::string only_video(const Desktop& desktop) {
  Settings files = files_in(desktop.path("takes"));
  // A killed window cannot remove its lock.
  std::erase_if(files, [](const std::string& name) { return name.ends_with(".lock"); });
  REQUIRE(files.size() == 2);
  CHECK(files[1].ends_with(".toml"));
  return desktop.path("takes/" + files[0]);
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
  Desktop desktop(bowl);
  desktop.xdotool({"key", "F9"});
  until_recorded(desktop, 0.5);
  desktop.click("pane 1");
  desktop.drag("pane 1", {0.5, 0.5}, {0.7, 0.5});
  desktop.drag("gravity slider", {0.4, 0.5}, {0.2, 0.5});
  desktop.xdotool({"key", "space"});
  desktop.until("/playing", false);
  desktop.point_at("backend");
  const Report paused = desktop.settled();
  const double seconds = until_recorded(desktop, paused["recorded"].get<double>() + 1);
  desktop.click("record");
  until_notice(desktop, "Saved");

  const std::string video = only_video(desktop);
  const Scene take = load_scene(video);
  const double length = std::stod(probe(video).value("duration", ""));
  CHECK(length > seconds);
  CHECK(std::abs(length - video_seconds(take)) < 0.5);
  CHECK(take.timeline->clicks.size() == 1);
  CHECK(scene_at(take, 0).get("gravity") == Value(9.81));
  CHECK(scene_at(take, length).get("gravity") ==
        Value(paused["scene"]["parameters"]["gravity"].get<double>()));

  const auto live_frame = [&](double at) {
    // Tagged as sRGB, or the reader may correct its gamma.
    REQUIRE(Process({require_ffmpeg(), "-y", "-ss", std::to_string(at), "-i", video, "-frames:v", "1", "-vf",
                     "setparams=color_trc=iec61966-2-1", desktop.path("live.png")})
                .wait() == 0);
    return read_png(desktop.path("live.png"));
  };
  REQUIRE(warpglass({"render", video, "--at", std::to_string(seconds), "--size", "1280x720", "-o",
                     desktop.path("again.png")})
              .status == 0);
  const Bitmap again = read_png(desktop.path("again.png"));
  CHECK(difference(again, live_frame(seconds)) < 2);
  CHECK(difference(again, live_frame(0)) > 5);

  desktop.xdotool({"key", "F8"});
  desktop.until("the take to play", [](const Report& report) {
    return report["playhead"].is_number() && report["playhead"] > 0.2;
  });
}

TEST_CASE("In the window, a recording has panels and cursor but no indicator, and survives the window's end",
          "[window]") {
  require_ffmpeg();
  const int ending = GENERATE(0, SIGINT, SIGKILL);
  Desktop desktop(bowl);
  desktop.point_at("pane 1", {0.03, 0.95});
  desktop.xdotool({"key", "shift+F9"});
  until_recorded(desktop, 0);
  CHECK(count_pixels(desktop.picture_of("record"), is_indicator_red) > 1000);
  const Report controls = desktop.settled()["controls"];
  const double seconds = until_recorded(desktop, ending == SIGKILL ? 5 : 2);
  ending == 0 ? desktop.close() : desktop.window().signal(ending);
  CHECK(desktop.window().wait() == std::map<int, int>{{0, 0}, {SIGINT, 130}, {SIGKILL, 1009}}.at(ending));

  const std::string video = only_video(desktop);
  CHECK(std::stod(probe(video).value("duration", "")) > seconds - (ending == SIGKILL ? 3 : 0.3));
  CHECK(video_seconds(load_scene(video)) > seconds - 2.5);
  CHECK(load_scene(video).timeline->tracks.contains(position_track));
  REQUIRE(Process({require_ffmpeg(), "-ss", "1", "-i", video, "-frames:v", "1", desktop.path("frame.png")})
              .wait() == 0);
  const Bitmap frame = read_png(desktop.path("frame.png"));
  CHECK(frame.size.x == 960);
  CHECK(count_pixels(frame, is_indicator_red) < 100);  // The button's own dot.
  CHECK(count_pixels(frame, [](int red, int green, int blue) {
          return red > 230 && green > 140 && blue < 90;
        }) > 1000);

  // Only the cursor is white in the pane's dark corner.
  const std::array<int, 4> pane = controls["pane 1"];
  const int menu_height = 600 - frame.size.y;
  Bitmap corner{{40, 50}};
  for (int y = 0; y < corner.size.y; ++y) {
    const auto row =
        frame.rgb.begin() + 3 * ((pane[1] + pane[3] - 30 - menu_height + y) * frame.size.x + pane[0] + 5);
    corner.rgb.insert(corner.rgb.end(), row, row + 3 * corner.size.x);
  }
  CHECK(count_pixels(corner,
                     [](int red, int green, int blue) { return std::min({red, green, blue}) > 235; }) > 40);
}

TEST_CASE("In the window, memory stays flat over a recording, which goes on through a change of scene",
          "[window]") {
  require_ffmpeg();
  // The next scene is a shock tube, whose checkpoints are too small to count.
  Desktop desktop({"euler/shock-bubble", "--size", "960x600", "--recordings", "takes"});
  desktop.xdotool({"key", "F9"});
  until_recorded(desktop, 1);
  desktop.xdotool({"key", "Next"});
  until_recorded(desktop, 5);
  const double early = resident_megabytes(desktop.window().id());
  until_recorded(desktop, 17);
  CHECK(resident_megabytes(desktop.window().id()) < early + 30);  // Keeping those frames would take 1000.
  desktop.xdotool({"key", "ctrl+q"});
  CHECK(desktop.window().wait() == 0);
  const Settings files = files_in(desktop.path("takes"));
  REQUIRE(files.size() == 3);
  CHECK(load_scene(desktop.path("takes/" + files[0])).title == load_scene("euler/shock-tube").title);
  CHECK(load_scene(desktop.path("takes/" + files[1])).title == load_scene("euler/shock-bubble").title);
  CHECK(std::stod(probe(desktop.path("takes/" + files[1])).value("duration", "")) > 16.5);
}

TEST_CASE("In the window, a recording that cannot start says why, and the run goes on", "[window]") {
  Desktop desktop(bowl, {"WARPGLASS_FFMPEG=/bin/false"});
  desktop.xdotool({"key", "F9"});
  CHECK_MENTIONS(until_notice(desktop, "cannot write"), "failed with status 1");
  const Report after = desktop.until("/recorded", Report());
  desktop.until("more steps", [&](const Report& report) { return report["position"] > after["position"]; });
}

TEST_CASE("In the window, a user builds a timeline", "[window]") {
  Desktop desktop(
      {"euler/shock-bubble", "--set", "cells=[48, 30]", "--set", "render.seconds=10", "--size", "1280x900"});
  const auto track = [](const std::string& key) { return "/scene/timeline/tracks/" + key; };
  desktop.xdotool({"key", "l"});
  desktop.click("playhead", {0.4, 0.5});
  desktop.until("/playhead", 4.0);
  desktop.enter("gamma", "1.6");
  desktop.click("Add keyframe here");
  desktop.until(track("gamma"), Report::parse("[[0, 1.4], [4, 1.6]]"));
  desktop.click("playhead", {0.208, 0.5});
  desktop.until("/scene/parameters/gamma", 1.5);

  desktop.point_at("gamma 2");
  desktop.xdotool({"mousedown", "1"});
  desktop.settled();
  desktop.point_at("lane gamma", {0.593, 0.5});
  desktop.until(track("gamma/1/0"), 6);
  desktop.xdotool({"mouseup", "1"});
  desktop.click("easing");
  desktop.click("easing=hold");
  desktop.enter("item value", "5/4");
  desktop.until(track("gamma/1"), Report::parse(R"([6, 1.25, "hold"])"));
  desktop.xdotool({"key", "Delete"});
  desktop.until(track("gamma"), Report::parse("[[0, 1.4]]"));

  desktop.click("Caption");
  desktop.enter("item text", "Look: 100% shock");
  desktop.until("/scene/timeline/captions", Report::parse(R"([[4, 7, "Look: 100% shock"]])"));
  desktop.click("Title");
  desktop.until("/scene/timeline/title", "Shock and bubble");
  desktop.click("Turntable");
  desktop.until(track("view.azimuth"), Report::parse(R"([[0, -25], [10, 335, "linear"]])"));
  desktop.until("the camera to turn",
                [](const Report& report) { return report["scene"]["view"]["azimuth"] > 10; });
  desktop.xdotool({"key", "l"});
  desktop.until("/playhead", Report());
  CHECK(desktop.window().out().empty());  // Where ImGui reports its misuse.
}

TEST_CASE("In the window, a still is saved, copied, and opened again", "[window]") {
  Desktop desktop(bowl);
  desktop.click("pane 1");
  desktop.settled();
  desktop.xdotool({"key", "space"});
  desktop.click("export");
  desktop.click("720p");
  desktop.click("Copy the picture");
  desktop.until("/notice", "Copied the picture, 1280 × 720");
  desktop.through_dialog("ctrl+p", "picture$", "my still.png");
  const std::string file = desktop.path("my still.png");
  desktop.until("/notice", "Saved " + file);
  REQUIRE(warpglass({"render", file, "-o", desktop.path("again.png")}).status == 0);
  CHECK(difference(read_png(file), read_png(desktop.path("again.png"))) == 0);
  desktop.through_dialog("ctrl+o", "scene$", "my still.png");
  CHECK(desktop.until("/name", file)["scene"]["parameters"]["cells"][0] == 40);
}

TEST_CASE("In the window, a video is rendered, and another is cancelled", "[window]") {
  require_ffmpeg();
  Desktop desktop(bowl + Settings{"--set", "render.size=[320, 180]", "--set", "render.seconds=0.5", "--set",
                                  "render.fps=12"});
  desktop.xdotool({"key", "space"});
  desktop.through_dialog("ctrl+e", "video$", "short.mp4");
  desktop.until("/notice", "Saved " + desktop.path("short.mp4"));
  CHECK(decode(desktop.path("short.mp4")).size() == 6);

  desktop.click("export");
  desktop.enter("render.seconds", "5000");
  desktop.until("/scene/render/seconds", 5000);
  desktop.xdotool({"key", "Escape"});
  desktop.through_dialog("ctrl+e", "video$", "long.mp4");
  desktop.until("progress", [](const Report& report) {
    return report["rendered"].is_number() && report["rendered"] > 1e-4;
  });
  desktop.click("Cancel the render");
  const std::string notice = until_notice(desktop, "Cancelled");
  CHECK_MENTIONS(notice,
                 "the first " + std::to_string(decode(desktop.path("long.mp4")).size()) + " of 60000 frames");
}

}  // namespace warpglass::test
