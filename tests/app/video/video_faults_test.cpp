// What is left of a video when the render is interrupted or killed, when ffmpeg fails, or when the disk
// fills.
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>

#include "app/scene/library.h"
#include "compute/base/child_process.h"
#include "compute/base/files.h"
#include "tests/support/video.h"

namespace warpglass::test {
namespace {

constexpr int fps = 20;
const Settings endless{
    "render",  "euler/sod", "--set",     "cells=[50, 2]", "--set", "view.panes=1",      "--size",
    "224x126", "--json",    "--seconds", "5000",          "--fps", std::to_string(fps), "--overwrite"};

std::int64_t frames_done(const Process& render) {
  const std::string out = render.out();
  const std::vector<std::string_view> lines = split_lines(out);
  return lines.size() < 2 ? 0 : nlohmann::json::parse(lines[lines.size() - 2]).value("frames_done", 0);
}

/// Writes a script that stands in for ffmpeg. Returns the environment variable that selects it.
std::string fake_ffmpeg(const Scratch& scratch, const std::string& script) {
  const std::string path = scratch.write("ffmpeg", "#!/bin/sh\n" + script + "\n");
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  return "WARPGLASS_FFMPEG=" + path;
}

/// A render that will not end by itself, and that is to replace an older file.
class LongRender {
 public:
  explicit LongRender(const std::string& name)
      : older(scratch_.write("out/" + name, "older")),
        file(scratch_.path("out/a.unfinished" + name.substr(1))),
        process(Settings{fake_ffmpeg(scratch_, "echo $$ > '" + scratch_.path("id") + "'\nexec '" +
                                                   require_ffmpeg() + "' \"$@\""),
                         program()} +
                endless + Settings{"-o", older}) {}

  void until_frame(std::int64_t frame) {
    REQUIRE(eventually([&] { return frames_done(process) >= frame; }));
  }
  [[nodiscard]] int ffmpeg() const { return std::stoi(bytes_of(scratch_.path("id"))); }
  /// Counts the files in the output folder, apart from the lock, which a killed run leaves for the next to
  /// remove.
  [[nodiscard]] std::size_t files() const {
    return std::ranges::count_if(files_in(scratch_.path("out")),
                                 [](const std::string& name) { return !name.ends_with(".lock"); });
  }

 private:
  Scratch scratch_;

 public:
  std::string older;
  std::string file;
  Process process;
};

}  // namespace

TEST_CASE("Ctrl-C finishes the file, beside the older one") {
  const std::string name = GENERATE("a.mp4", "a.webm", "a.gif");
  LongRender render(name);
  render.until_frame(30);
  render.process.signal(SIGINT);
  CHECK(render.process.wait() == 130);
  CHECK(render.files() == 2);
  CHECK(bytes_of(render.older) == "older");
  const std::size_t frames = decode(render.file).size();
  CHECK(frames >= 30);
  CHECK_MENTIONS(render.process.err(), "the first " + std::to_string(frames) + " of 100000 frames are in");
}

TEST_CASE("After kill -9 the file plays up to its last seconds, and carries its scene") {
  const std::string name = GENERATE("a.mp4", "a.webm");
  const bool ffmpeg_too = GENERATE(true, false);
  LongRender render(name);
  render.until_frame(6 * fps);
  render.process.signal(SIGSTOP);
  if (ffmpeg_too) kill(render.ffmpeg(), SIGKILL);
  render.process.signal(SIGKILL);
  render.process.wait();
  const std::int64_t drawn = frames_done(render.process);
  CHECK(std::ssize(decode(render.file)) > drawn - 4 * fps);
  CHECK(render.files() == 2);
  CHECK(bytes_of(render.older) == "older");
  CHECK(load_scene(render.file).get("cells") == Value::pair(50, 2));
}

TEST_CASE("An ffmpeg that dies is reported, and what it wrote is kept") {
  LongRender render("a.mp4");
  render.until_frame(6 * fps);
  kill(render.ffmpeg(), SIGKILL);
  CHECK(render.process.wait() == 1);
  CHECK_MENTIONS(render.process.err(), "ffmpeg was ended by signal 9");
  CHECK_MENTIONS(render.process.err(), "still plays");
  CHECK(std::ssize(decode(render.file)) > 2 * fps);
}

TEST_CASE("A failed start leaves an older file untouched") {
  const Scratch scratch;
  const std::string file = scratch.write("out/a.mp4", "older");
  const auto fails = [&](const std::string& variable, const Settings& flags, int status,
                         const std::string& cause) {
    const Result result = warpglass(endless + flags + Settings{"-o", file}, {variable});
    CHECK(result.status == status);
    CHECK_MENTIONS(result.err, cause);
    CHECK(bytes_of(file) == "older");
    CHECK(files_in(scratch.path("out")) == Settings{"a.mp4"});
  };
  fails("WARPGLASS_FFMPEG=/no/such/ffmpeg", {}, 1, "video needs ffmpeg");
  fails(fake_ffmpeg(scratch, "echo \"Unknown encoder 'libx264'\" >&2; exit 8"), {}, 1,
        "Unknown encoder 'libx264'");
  fails(fake_ffmpeg(scratch, "exit 0"), {}, 1, "ffmpeg ended before it had read everything");
  fails(fake_ffmpeg(scratch, "exit 0"), {"--set", "density=1 +"}, 2, "density");
  fails(fake_ffmpeg(scratch, "exec cat > /dev/null"), {"--set", "cfl=1.9", "--until", "2000"}, 1, "blew up");
}

TEST_CASE("An ffmpeg on the PATH does not replace the one that came with the program") {
  require_ffmpeg();
  const Scratch scratch;
  fake_ffmpeg(scratch, "echo \"Unknown encoder 'libx264'\" >&2; exit 8");
  const Result result = warpglass({"render", "euler/sod", "--set", "cells=[50, 2]", "--size", "224x126",
                                   "--seconds", "0.5", "--fps", "4", "-o", scratch.path("a.mp4")},
                                  {"PATH=" + scratch.path(""), "WARPGLASS_FFMPEG="});
  INFO(result.err);
  REQUIRE(result.status == 0);
  CHECK(decode(scratch.path("a.mp4")).size() == 2);
}

TEST_CASE("An ffmpeg that hangs is stopped") {
  const Scratch scratch;
  fake_ffmpeg(scratch, "exec sleep 600");
  ChildProcess ffmpeg(scratch.path("ffmpeg"), {});
  ffmpeg.set_hang_seconds(1);
  // More bytes than the socket to the child can hold.
  CHECK_THROWS_WITH(ffmpeg.feed(std::vector<std::uint8_t>(16'000'000)),
                    "ffmpeg did nothing for 1 s, and was stopped");
}

TEST_CASE("A full disk is an error that names the cause") {
  require_ffmpeg();
  const std::string name = GENERATE("a.mp4", "a.webm", "a.gif", "a.png");
  const Scratch scratch;
  // A flat map has the fewest shaders to compile, which matters below, where their cache is off.
  const Settings command{"render",    "euler/four-quadrants",
                         "--set",     "cells=[30, 30]",
                         "--set",     "view.panes=1",
                         "--set",     "view.mode=flat",
                         "--size",    "400x226",
                         "--seconds", "1",
                         "--fps",     "5",
                         "-o",        scratch.path(name)};
  const std::string first = scratch.path(name == "a.png" ? "a-00001.png" : name);
  std::filesystem::create_symlink("/dev/full", first);
  const Result full = warpglass(command);
  CHECK(full.status == 1);
  CHECK_MENTIONS(full.err, "No space left on device");

  // A limit on the size of files fills the disk for a real one.
  std::filesystem::remove(first);
  std::ignore = scratch.write(std::filesystem::path(first).filename(), "older");
  const Result limited =
      warpglass(command + Settings{"--overwrite"},
                {"MESA_SHADER_CACHE_DISABLE=true", "sh", "-c", "ulimit -f 8; exec \"$@\"", "sh"});
  CHECK(limited.status == 1);
  CHECK_MENTIONS(limited.err, "File too large");
  CHECK(bytes_of(first) == "older");
}

TEST_CASE("A place that cannot be written is refused before any work") {
  const Scratch scratch;
  const auto refused = [](const std::string& file, const std::string& cause) {
    const Result result = warpglass(endless + Settings{"-o", file});
    CHECK(result.status == 2);
    CHECK(result.out.empty());
    CHECK_MENTIONS(result.err, cause);
  };
  refused(scratch.write("file", "") + "/a.mp4", "is not a folder");
  std::filesystem::create_directory(scratch.path("folder.mp4"));
  refused(scratch.path("folder.mp4"), "it is a folder");
  refused("/proc/sys/a.mp4", "cannot write");  // Not even root may write there.
}

TEST_CASE("Memory stays flat over a long render") {
  LongRender render("a.mp4");
  const auto megabytes = [&] {
    return resident_megabytes(render.process.id()) + resident_megabytes(render.ffmpeg());
  };
  render.until_frame(100);
  const double early = megabytes();
  for (int frame = 400; frame <= (has_any_gpu() ? 1600 : 400); frame += 300) render.until_frame(frame);
  CHECK(megabytes() < early + 8);  // Keeping 300 frames would take 25.
}

}  // namespace warpglass::test
