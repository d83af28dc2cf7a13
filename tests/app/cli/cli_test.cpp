// Each subcommand, run as a user runs it: what it prints, what it writes, and its exit status.
#include <csignal>
#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <thread>

#include "app/cli/bench/bench.h"
#include "app/cli/progress_bar.h"
#include "app/scene/library.h"
#include "tests/support/process.h"

namespace warpglass::test {
namespace {

using Json = nlohmann::json;

/// Whether a running process has installed a handler for the signal.
bool catches_signal(int process, int signal) {
  const std::string status = bytes_of("/proc/" + std::to_string(process) + "/status");
  const std::size_t line = status.find("SigCgt:");
  if (line == std::string::npos) return false;
  return (std::stoull(status.substr(line + 7), nullptr, 16) >> (signal - 1) & 1U) != 0;
}

}  // namespace

TEST_CASE("list, help and version answer") {
  const Json scenes = Json::parse(warpglass({"list", "--json"}).out);
  CHECK(scenes.size() == built_in_scenes().size());
  CHECK(scenes[0]["name"] == "shallow-water/dam-break");
  CHECK_MENTIONS(warpglass({"list", "shallow-water/dam-break"}).out, "gravity = 9.81  (number, m/s²");
  CHECK(Json::parse(warpglass({"list", "microlensing/star-field", "--json"}).out)[0]["name"] == "kappa");
  CHECK_MENTIONS(warpglass({"--help"}).out, "compute");
  CHECK(warpglass({"--version"}).out.starts_with("warpglass "));
}

ON_EVERY_BACKEND("compute writes fields, tables and a summary") {
  const Scratch scratch;
  const std::string backend(name_of(device.backend()));
  const Settings command{"compute",   "shallow-water",
                         "--backend", backend,
                         "--out",     scratch.path("new/out"),
                         "--set",     "cells=[3, 2]",
                         "--set",     "surface=floor(3 * x) + 10 * floor(2 * y)",
                         "--set",     "gauges=[[0.5, 0.9]]"};
  const auto summary = [&] { return Json::parse(bytes_of(scratch.path("new/out/summary.json"))); };
  REQUIRE(warpglass(command + Settings{"--until", "0"}).status == 0);
  CHECK(read_npy(scratch.path("new/out/depth.npy")) == std::vector<float>{0, 1, 2, 10, 11, 12});
  CHECK_MENTIONS(bytes_of(scratch.path("new/out/depth.npy")), "'shape': (2, 3)");
  CHECK(bytes_of(scratch.path("new/out/gauges.csv")) == "time,gauge_1\n0,11\n");
  CHECK(summary()["backend"] == backend);
  CHECK(summary()["mass"] == 6);
  CHECK(summary()["scene"]["parameters"]["gravity"] == 9.81);

  REQUIRE(warpglass(command + Settings{"--until", "0.123"}).status == 0);
  CHECK(summary()["time"] == 0.123);
  REQUIRE(warpglass(command + Settings{"--steps", "777"}).status == 0);
  CHECK(summary()["steps"] == 777);

  const std::string gauges = scratch.path("new/out/gauges.csv");
  CHECK_MENTIONS(warpglass(command + Settings{"--set", "wave=" + gauges}).err, "would overwrite the input");
  REQUIRE(warpglass(command + Settings{"--steps", "1", "--set", "gauges=[]"}).status == 0);
  CHECK(!std::filesystem::exists(gauges));
}

TEST_CASE("render writes a PNG with no display") {
  const Scratch scratch;
  const Result result = warpglass({"render", "shallow-water/dam-break", "--until", "1", "--size", "641x361",
                                   "-o", scratch.path("a.png")});
  if (result.err.find("EGL offers no") != std::string::npos) SKIP(result.err);
  REQUIRE(result.status == 0);
  const Bitmap image = read_png(scratch.path("a.png"));
  CHECK(image.size == Size{641, 361});
  CHECK(count_colours(image) > 400);
}

TEST_CASE("bench checks and reports a rate") {
  const Json results = Json::parse(
      warpglass({"bench", "euler", "--backend", "cpu", "--threads", "2", "--json", "--set", "cells=[64, 64]"})
          .out);
  REQUIRE(results.size() == 1);
  for (const char* key : {"name", "backend", "device", "size", "seconds", "rate", "unit"})
    CHECK(results[0].contains(key));
  CHECK(std::abs(results[0]["rate"].get<double>() * results[0]["seconds"].get<double>() / (64 * 64 * 60) -
                 1) < 1e-9);
  Settings labels;
  for (const Json& rival : results[0]["rivals"]) {
    labels.push_back(rival["label"]);
    CHECK(rival["ratio"] == results[0]["rate"].get<double>() / rival["rate"].get<double>());
  }
  CHECK(labels == Settings{"portable", "scalar", "one thread"});
}

TEST_CASE("bench sets OpenCL against CUDA only on the same card", "[opencl]") {
  const auto device = device_for(Backend::opencl);
  const std::vector<BenchVariant> rivals = rivals_of(device->info(), Benchmark{}.tuned_for);
  for (const BenchVariant& rival : rivals) CHECK(rival.device.card == device->info().card);
  if (device->processor() == Processor::cpu) CHECK(rivals.empty());
  if (all_devices().front().backend == Backend::cuda && all_devices().front().name == device->name())
    CHECK(rivals.size() == 2);
}

TEST_CASE("The exit status tells bad input from a failed run, and neither leaves files") {
  const Scratch scratch;
  const Settings compute{"compute", "euler/sod", "--out", scratch.path("out")};
  const std::vector<std::tuple<Settings, int, std::string>> cases{
      {compute + Settings{"--set", "gama=2"}, 2, "--set: gama: unknown key 'gama'; did you mean 'gamma'?"},
      {compute + Settings{"--set", "density=x +"}, 2, "--set: density: column 4"},
      {compute + Settings{"--until", "-1"}, 2, "--until"},
      {compute + Settings{"--until", "1", "--steps", "1"}, 2, "excludes"},
      {compute + Settings{"--backend", "metal"}, 2, "choose from"},
      {compute + Settings{"--set", "cfl=1.9"}, 1, "blew up"},
      {{"compute", "euler/sod", "--out", scratch.write("file", "") + "/out"}, 2, "is not a folder"},
      {{"render", "euler/sod", "-o", scratch.path("a.jpg")}, 2, ".png"},
      {{"rendr", "euler/sod"}, 2, "did you mean 'render'?"},
      {{"bench", "oiler"}, 2, "did you mean 'euler'?"},
      {{}, 1, "warpglass render shallow-water/dam-break -o"}};
  for (const auto& [arguments, status, message] : cases) {
    const Result result = warpglass(arguments);
    CHECK_MENTIONS(result.err, message);
    CHECK(result.status == status);
    CHECK(result.out.empty());
  }
  CHECK(!std::filesystem::exists(scratch.path("out")));
}

TEST_CASE("bench times whole frames") {
  const Result result = warpglass({"bench", "frame", "--backend", "cpu", "--json", "--set",
                                   "render.size=[320, 180]", "--set", "cells=[48, 48]"});
  if (result.err.find("EGL offers no") != std::string::npos) SKIP(result.err);
  const Json entry = Json::parse(result.out).at(0);
  CHECK(entry["size"].get<std::string>().starts_with("48×48 at 320×180"));
  CHECK(entry["unit"] == "frames/s");
  CHECK(entry["rate"] > 0);
}

TEST_CASE("An interrupted run ends with status 130") {
  const Scratch scratch;
  Process process({program(), "compute", "euler/sod", "--backend", "cpu", "--until", "1e9", "--out",
                   scratch.path("out")});
  REQUIRE(eventually([&] { return catches_signal(process.id(), SIGINT); }));
  process.signal(SIGINT);
  CHECK(process.wait() == 130);
  CHECK(!std::filesystem::exists(scratch.path("out")));
}

TEST_CASE("The progress bar is silent at first, and then says how long is left") {
  std::stringbuf early;
  std::stringbuf late;
  std::streambuf* const standard_error = std::cerr.rdbuf(&early);
  {
    ProgressBar bar("a run");
    bar.show(0.001);
    std::cerr.rdbuf(&late);
    std::this_thread::sleep_for(Seconds(2));
    bar.show(0.5);
  }
  std::cerr.rdbuf(standard_error);
  CHECK(early.str().empty());
  CHECK_MENTIONS(late.str(), "[############............]  50%, about ");
  CHECK_MENTIONS(late.str(), " s left");
}

}  // namespace warpglass::test
