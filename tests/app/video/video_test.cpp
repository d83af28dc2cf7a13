// `warpglass render`: the formats and colours of its videos, that it repeats exactly, the scene inside its
// outputs, and captions.
#include "tests/support/video.h"

#include <catch2/generators/catch_generators.hpp>
#include <cstring>
#include <map>

#include "app/scene/library.h"
#include "app/scene/timeline/schedule.h"
#include "app/scene/toml/scene_file.h"

namespace warpglass::test {
namespace {

/// Four flat colours, with waves running between them.
const Settings quadrants{"euler/four-quadrants",
                         "--set",
                         "cells=[60, 60]",
                         "--set",
                         "view.panes=1",
                         "--set",
                         "constants.corner=0.5",
                         "--until",
                         "0.15"};

/// Small sizes at which each simulation's showreel still shows its motion. A GPU does not use them.
const std::map<std::string, Settings> small_showreels{{"advection", {"cells=[96, 48]"}},
                                                      {"acoustics", {"pixels=[100, 60]", "beams=100"}},
                                                      {"correlation", {"galaxies=1500"}},
                                                      {"euler", {"cells=[96, 60]"}},
                                                      {"euler-3d", {"cells=[16, 16, 16]"}},
                                                      {"heat", {"cells=[64, 40]"}},
                                                      {"inpaint", {"size=[160, 90]"}},
                                                      {"navier-stokes", {"cells=[48, 27]"}},
                                                      {"matrix", {"size=[384, 384, 384]", "memory=1"}},
                                                      {"microlensing", {"pixels=64", "rays=10"}},
                                                      {"simplify", {"model_triangles=1500"}},
                                                      {"algebraic", {"pixels=48", "antialiasing=off"}},
                                                      {"nbody", {"count=300"}},
                                                      {"register", {"pixels=128"}},
                                                      {"shallow-water", {"cells=[80, 50]"}},
                                                      {"tessellate", {"pixel_error=4"}},
                                                      {"wave", {"cells=[176, 80]"}}};

void render(const Settings& arguments, const Settings& environment = {}) {
  const Result result = warpglass(Settings{"render"} + arguments, environment);
  INFO(result.err);
  REQUIRE(result.status == 0);
}

/// Returns the largest error over the pixels whose surroundings in `exact` are one colour, and the number of
/// such colours.
std::pair<int, std::size_t> error_on_flat_areas(const Bitmap& exact, const Bitmap& coded) {
  constexpr int radius = 12;
  const auto at = [&](const Bitmap& image, int x, int y) {
    return std::span(image.rgb).subspan(3 * (static_cast<std::size_t>(y) * image.size.x + x), 3);
  };
  int largest = 0;
  Bitmap seen{{0, 1}};
  for (int y = radius; y < exact.size.y - radius; y += 6) {
    for (int x = radius; x < exact.size.x - radius; x += 6) {
      bool flat = true;
      for (int row = y - radius; flat && row < y + radius; ++row) {
        const std::uint8_t* first = at(exact, x - radius, row).data();
        flat = std::memcmp(first, at(exact, x, y).data(), 3) == 0 &&
               std::memcmp(first, first + 3, 3 * (2 * radius - 1)) == 0;
      }
      for (int channel = 0; flat && channel < 3; ++channel) {
        largest = std::max(largest, std::abs(at(exact, x, y)[channel] - at(coded, x, y)[channel]));
        seen.rgb.push_back(at(exact, x, y)[channel]);
      }
    }
  }
  return {largest, count_colours(seen)};
}

/// The box around the pixels that differ clearly, in fractions of the picture's sides.
Rectangle where_they_differ(const Bitmap& a, const Bitmap& b) {
  Rectangle box{{1, 0}, {1, 0}};
  for (int i = 0; std::cmp_less(i, a.size.count()); ++i) {
    if (std::abs(a.rgb[3 * i + 1] - b.rgb[3 * i + 1]) < 60) continue;
    const std::div_t pixel = std::div(i, a.size.x);
    const Point fraction{1.0 * pixel.rem / a.size.x, 1.0 * pixel.quot / a.size.y};
    box = {{std::min(box.x.low, fraction.x), std::max(box.x.high, fraction.x)},
           {std::min(box.y.low, fraction.y), std::max(box.y.high, fraction.y)}};
  }
  return box;
}

}  // namespace

TEST_CASE("A video has its frames, size, format, colours and motion") {
  require_ffmpeg();
  const Scratch pngs;
  const Settings flags = quadrants + Settings{"--size", "640x360", "--seconds", "0.5", "--fps", "10", "-o"};
  render(flags + Settings{pngs.path("f.png")});
  std::vector<Bitmap> exact_frames;
  for (const std::string& name : files_in(pngs.path(""))) exact_frames.push_back(read_png(pngs.path(name)));
  REQUIRE(exact_frames.size() == 5);

  for (const auto& [name, codec] :
       {std::pair("a.mp4", "h264"), std::pair("a.WEBM", "vp9"), std::pair("a.gif", "gif")}) {
    INFO(name);
    const Scratch scratch;
    render(flags + Settings{scratch.path(name)});
    CHECK(files_in(scratch.path("")) == Settings{name});

    const nlohmann::json stream = probe(scratch.path(name));
    CHECK(stream["codec_name"] == codec);
    CHECK(stream["r_frame_rate"] == "10/1");
    if (stream["codec_name"] != "gif") {
      CHECK(stream["pix_fmt"] == "yuv420p");
      CHECK(stream["color_range"] == "tv");
      for (const char* tag : {"color_space", "color_primaries", "color_transfer"})
        CHECK(stream[tag] == "bt709");
    }
    if (stream["codec_name"] == "h264") {
      const std::string bytes = bytes_of(scratch.path(name));
      CHECK(bytes.find("moov") < bytes.find("mdat"));
      CHECK(stream["duration"] == "0.500000");
    }
    const std::vector<Bitmap> frames = decode(scratch.path(name));
    REQUIRE(frames.size() == exact_frames.size());
    for (std::size_t i = 0; i < frames.size(); ++i) {
      const Bitmap& exact = exact_frames[i];
      REQUIRE(frames[i].size == Size{640, 360});
      const auto [error, colours] = error_on_flat_areas(exact, frames[i]);
      CHECK(error <= 3);
      CHECK(colours >= 4);
      if (i > 0) CHECK(difference(frames[i], exact) < difference(frames[i - 1], exact));
    }
  }
}

ON_EVERY_BACKEND("Two renders give identical frames, and a video's last frame is the still") {
  const Scratch scratch;
  const Settings shared{"--backend", std::string(name_of(device.backend())), "--size", "320x180"};
  // Each makes four frames. The last scene is also used for the still.
  std::vector<Settings> scenes{
      {"microlensing/star-field", "--set", "pixels=32", "--set", "rays=4", "--fps", "4", "--seconds", "1"}};
  // Rays are added up by atomics in any order, so PoCL keeps that scene. The others' kernels are slow to
  // compile.
  if (!is_opencl_on_cpu(device)) {
    scenes.push_back(
        {"shallow-water/showreel", "--set", "cells=[80, 50]", "--panels", "--fps", "1", "--seconds", "4"});
    scenes.push_back({"minimise/landscape-2d", "--fps", "4", "--seconds", "1"});
  }
  scenes.push_back(quadrants + Settings{"--fps", "4", "--seconds", "1"});
  for (const Settings& scene : scenes) {
    INFO(scene[0]);
    render(scene + shared + Settings{"-o", scratch.path("a/f.png")});
    render(scene + shared + Settings{"-o", scratch.path("b/f.png")});
    for (const std::string& name : files_in(scratch.path("a")))
      CHECK((bytes_of(scratch.path("a/" + name)) == bytes_of(scratch.path("b/" + name))));
    CHECK(difference(read_png(scratch.path("a/f-00002.png")), read_png(scratch.path("a/f-00004.png"))) > 0.1);
    // Each frame carries its own moment.
    render({scratch.path("a/f-00003.png"), "--backend", shared[1], "-o", scratch.path("again.png")});
    CHECK(difference(read_png(scratch.path("again.png")), read_png(scratch.path("a/f-00003.png"))) == 0);
  }
  render(quadrants + shared + Settings{"-o", scratch.path("still.png")});
  CHECK(difference(read_png(scratch.path("still.png")), read_png(scratch.path("a/f-00004.png"))) == 0);
}

TEST_CASE("A picture or a video opens as its scene, and makes itself again; names and captions stay text") {
  require_ffmpeg();
  const std::string name = GENERATE("-i 'a' \"b\" $(touch x) 50%d: é.mp4", "concat:a;b.webm", "-%04d.png");
  const Scratch scratch;
  const Settings in_scratch{"-C", scratch.path("")};
  const std::string caption = "`touch y`; a=b #1 %s ## \\\nθ \"q\" \\";
  const Settings flags =
      name.ends_with(".png") ? Settings{"--at", "0.5"} : Settings{"--seconds", "1", "--fps", "4"};
  render(quadrants + flags +
             Settings{"--set", "gamma=1.3", "--set",
                      "timeline.captions=[[0, 1, " + Value(caption).literal() + "]]", "--size", "320x180",
                      "--out=" + name},
         in_scratch);
  REQUIRE(files_in(scratch.path("")) == Settings{name});
  const Scene scene = load_scene(scratch.path(name));
  CHECK(scene.get("gamma") == Value(1.3));
  CHECK(scene.timeline->captions.at(0).text == caption);

  const std::string again = "again" + name.substr(name.rfind('.'));
  render({"./" + name, "-o", again}, in_scratch);
  CHECK((bytes_of(scratch.path(again)) == bytes_of(scratch.path(name))));
  CHECK(warpglass({"compute", again, "--out", "results", "--steps", "1"}, in_scratch).status == 0);

  const std::string cut = scratch.write("cut", bytes_of(scratch.path(name)).substr(0, 60));
  CHECK_MENTIONS(refusal([&] { load_scene(cut); }), cut);
  REQUIRE(Process({require_ffmpeg(), "-i", scratch.path(again), "-map_metadata", "-1",
                   scratch.path("other" + again)})
              .wait() == 0);
  // A picture with no scene opens for inpainting, and says why.
  const auto open_stripped = [&] { return load_scene(scratch.path("other" + again)); };
  CHECK_MENTIONS(name.ends_with(".png") ? open_stripped().description : refusal(open_stripped),
                 "carries no scene");
}

TEST_CASE("A picture says when its input has changed or is missing") {
  const Scratch scratch;
  const std::string stars = scratch.write("data/stars.csv", "0,0,1\n");
  render({"microlensing/single-lens", "--set", "stars=" + stars, "--set", "pixels=16", "--set", "rays=2",
          "--size", "64x64", "-o", scratch.path("a.png")});
  CHECK_MENTIONS(bytes_of(scratch.path("a.png")),
                 "sha256:6edf941f10a1e0f132c013f8360a57e28f59f25297ddd1a0531a3a8ab1ce7934");
  const Settings command{"render", scratch.path("a.png"), "-o", scratch.path("b.png")};
  CHECK(warpglass(command).err.find("note") == std::string::npos);

  std::ignore = scratch.write("data/stars.csv", "0,0,2\n");
  const Result changed = warpglass(command);
  CHECK(changed.status == 0);
  CHECK_MENTIONS(changed.err, stars + " has changed");

  std::filesystem::remove(stars);
  const Result missing = warpglass(command);
  CHECK(missing.status == 2);
  CHECK_MENTIONS(missing.err, "data/stars.csv is missing");
  CHECK(warpglass(command + Settings{"--set", "stars=[[0, 0, 1]]"}).status == 0);
  const std::string beside = scratch.write("stars.csv", "0,0,1\n");
  CHECK(load_scene(scratch.path("a.png")).get("stars") == Value(beside));
}

TEST_CASE("Captions and the title card come and go on time, and scale with the frame") {
  const Scratch scratch;
  const auto frame = [&](const std::string& size, const std::string& seconds) {
    render({"euler", "--set", "cells=[8, 8]", "--set", "end_time=0", "--set", "timeline.title=A title",
            "--set", "timeline.title_seconds=2", "--set", "timeline.captions=[[3, 5, 'Some words']]",
            "--size", size, "--at", seconds, "-o", scratch.path("a.png")});
    return read_png(scratch.path("a.png"));
  };
  const Bitmap plain = frame("1280x720", "2");
  CHECK(difference(plain, frame("1280x720", "5")) == 0);
  CHECK(where_they_differ(plain, frame("1280x720", "1")).contains({0.5, 0.5}));
  const Rectangle small = where_they_differ(plain, frame("1280x720", "4"));
  const std::string large_size = has_any_gpu() ? "3840x2160" : "1920x1080";
  const Rectangle large = where_they_differ(frame(large_size, "2"), frame(large_size, "4"));
  CHECK(small.y.low > 0.9);
  CHECK(small.x.width() > 0.05);
  CHECK(std::abs(large.x.width() / small.x.width() - 1) < 0.06);
  CHECK(std::abs(large.y.width() / small.y.width() - 1) < 0.12);
}

TEST_CASE("A video that outlasts its position track says that it will stand still") {
  const Scratch scratch;
  const auto notes = [&](const std::string& track, const std::string& seconds) {
    const Result result =
        warpglass({"render", "euler/sod", "--backend", "cpu", "--set", "timeline.tracks." + track, "--size",
                   "64x64", "--fps", "1", "--seconds", seconds, "-o", scratch.path("frame.png")});
    REQUIRE(result.status == 0);
    return result.err;
  };
  const std::string paced = "position=[[0, 0], [2, 0.2]]";
  CHECK(notes(paced, "2").find("stands still") == std::string::npos);
  CHECK_MENTIONS(notes(paced, "4"), "ends at 2 s, so the picture stands still from then until 4 s");
  CHECK(notes("view.zoom=[[0, 1], [2, 2]]", "4").find("stands still") == std::string::npos);
}

TEST_CASE("An odd size is rounded with a note, 8K works, and bad flags are refused") {
  require_ffmpeg();
  const Scratch scratch;
  const Settings flags = Settings{"render", "-o", scratch.path("a.mp4")} + quadrants;
  const Result odd = warpglass(flags + Settings{"--size", "321x181", "--seconds", "0.1", "--fps", "29.97"});
  CHECK_MENTIONS(odd.err, "321x181 is rounded to 322x182");
  CHECK(decode(scratch.path("a.mp4")).at(2).size == Size{322, 182});
  // Software OpenGL takes seconds over a whole 8K frame, so it draws a strip of that width.
  const std::string large_size = has_any_gpu() ? "7680x4320" : "7680x240";
  CHECK(warpglass(flags + Settings{"--size", large_size, "--seconds", "1", "--fps", "1"}).status == 0);
  CHECK(probe(scratch.path("a.mp4"))["width"] == 7680);
  for (const Settings& flag : {Settings{"--size", "9000x100"},
                               {"--fps", "0"},
                               {"--seconds", "-1"},
                               {"--seconds", "nan"},
                               {"--at", "1"}}) {
    const Result refused = warpglass(flags + flag);
    CHECK(refused.status == 2);
    CHECK_MENTIONS(refused.err, flag[0]);
  }
}

TEST_CASE("Every simulation has a showreel that moves from start to end") {
  const Scratch scratch;
  const bool has_gpu = has_any_gpu();
  std::size_t showreels = 0;
  for (const Scene& scene : built_in_scenes()) {
    INFO(scene.name);
    if (scene.type->timing.is_animation()) continue;  // A lecture shows those off.
    CHECK_NOTHROW(built_in_scene(scene.type->name + "/showreel"));
    if (!scene.name.ends_with("/showreel")) continue;
    Scene sized = scene.sized_for_window(Processor::cpu);
    if (!has_gpu && small_showreels.contains(scene.type->name))
      apply_assignments(sized, small_showreels.at(scene.type->name));
    const std::string file = scratch.write("reel.toml", scene_text(sized));
    const std::string folder = scratch.path(std::to_string(++showreels));
    render({file, "--fps", "1", "--size", "320x180", "-o", folder + "/f.png"});
    const Settings frames = files_in(folder);
    REQUIRE(std::ssize(frames) == std::lround(video_seconds(scene)));
    for (std::size_t i = 3; i < frames.size(); i += 3) {
      const Bitmap image = read_png(std::filesystem::path(folder) / frames[i]);
      CHECK(count_colours(image) > 60);
      CHECK(difference(image, read_png(std::filesystem::path(folder) / frames[i - 3])) > 0.3);
    }
  }
}

}  // namespace warpglass::test
