// Input that is too large or too deeply nested is refused, and input that is merely large costs time and
// memory in proportion.
#include <iostream>

#include "app/lecture/lecture.h"
#include "app/scene/toml/scene_file.h"
#include "compute/base/format.h"
#include "tests/support/process.h"

namespace warpglass::test {
namespace {

std::string numbered(int count, const std::function<std::string(int)>& part) {
  std::string text;
  for (int i = 0; i < count; ++i) text += part(i);
  return text;
}

std::string repeated(int count, const std::string& part) {
  return numbered(count, [&part](int /*index*/) { return part; });
}

const std::string heat = "format = 1\nsimulation = 'heat'\n";
const std::string first_step = "[[steps]]\nscene = 'heat'\n";

/// Makes a command line that reads the file at `path`, and does little else.
using CommandFor = Settings (*)(const std::string& path);
Settings as_scene(const std::string& path) { return {"list", path}; }
Settings with_input(const std::string& scene, const Settings& keys, const std::string& path) {
  Settings command{"compute", scene, "--backend", "cpu", "--until", "0", "--out", path + ".out"};
  for (const std::string& key : keys)
    command = command + Settings{"--set", key.ends_with('=') ? key + path : key};
  return command;
}
Settings as_table(const std::string& path) {
  return with_input("shallow-water", {"cells=[8, 8]", "left=wave", "wave="}, path);
}
Settings as_terrain(const std::string& path) { return with_input("shallow-water", {"terrain="}, path); }
Settings as_formula(const std::string& path) { return with_input(path, {"cells=[4, 4]"}, path); }

struct OversizedInput {
  CommandFor command_for;
  std::string bytes;
  std::string refusal;
};

struct ScalableInput {
  std::string what;
  CommandFor command_for;
  int usual;
  std::string (*make)(int count);
};

const std::vector<ScalableInput> scalable_inputs{
    {"terms of a formula", as_formula, 600,
     [](int count) {
       return heat + "parameters.initial = '0" +
              numbered(count, [](int i) { return formatted(" + x * {}.5", i); }) + "'";
     }},
    {"keyframes", as_scene, 10'000,
     [](int count) {
       return heat + "timeline.tracks.cfl = [" +
              numbered(count, [](int i) { return formatted("[{}, 0.5],\n", i / 10.0); }) + "]";
     }},
    {"steps of a lecture", as_scene, 100, [](int count) { return repeated(count, first_step); }},
    {"rows of a table", as_table, 100'000,
     [](int count) { return numbered(count, [](int i) { return formatted("{},0.125\n", i); }); }},
    {"cells of ESRI terrain", as_terrain, 250'000,
     [](int count) {
       return formatted("ncols 500\nnrows {}\nxllcorner 0\nyllcorner 0\ncellsize 1\n", count / 500) +
              repeated(count / 500, repeated(500, "12.5 ") + "\n");
     }},
    {"points of XYZ terrain", as_terrain, 100'000, [](int count) {
       return numbered(count, [](int i) { return formatted("{} {} 1.5\n", i % 500, i / 500); });
     }}};

struct Cost {
  double seconds;
  double megabytes;
};

Cost cost_of(const ScalableInput& input, int count) {
  const Scratch scratch;
  const std::string path = scratch.write("input.toml", input.make(count));
  Process process(Settings{program()} + input.command_for(path));
  const int status = process.wait();
  INFO(input.what << ": " << process.err());
  REQUIRE(status == 0);
  return {process.processor_time().count(), process.peak_bytes() / 1e6};
}

}  // namespace

TEST_CASE("Input past a limit is refused with that limit, under a memory cap too") {
  const std::vector<OversizedInput> oversized{
      {as_scene, heat + std::string(Scene::max_bytes, '\n'), "over the limit of 64 MB"},
      {as_scene, heat + "a = " + std::string(100'000, '['), "maximum nested value depth"},
      {as_scene, heat + "timeline = " + repeated(100'000, "{a.a.a = "), "maximum nested value depth"},
      {as_scene, heat + "[constants]\n" + numbered(257, [](int i) { return formatted("c{} = 1\n", i); }),
       "a scene may have 256"},
      {as_scene, heat + "formulas.f = '" + std::string(100'000, '(') + "'", "nested over 200 deep"},
      {as_scene,
       heat + "formulas.f = '0" + numbered(30'000, [](int i) { return formatted("+x*{}", i); }) + "'",
       "20000"},
      {as_scene, heat + "sweep.vary = ['cfl=0.1:0.9:2000', 'end_time=1:2:2000']", "1000000"},
      {as_scene, repeated(1001, first_step), "from 1 to 1000"},
      {as_scene,
       first_step + "set.initial = '1" + std::string(100'000, ' ') + "'\n" + repeated(999, "[[steps]]\n"),
       "the scenes of all steps so far"},
      {as_table, repeated(100'000, "a 1,b,c,d,e\n"), "in its first 2000 lines"},
      {as_table, repeated(100'000, "1, "), "a table's may have 20000"},
      {as_terrain, "ncols 1000000000\nnrows 1000000000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1\n",
       "found 1 values"}};
  const Scratch scratch;
  const Settings capped = is_sanitized ? Settings{} : Settings{"prlimit", "--as=1500000000"};
  for (const auto& [command_for, bytes, refusal] : oversized) {
    const Result result = warpglass(command_for(scratch.write("input.toml", bytes)), capped);
    CHECK(result.status == 2);
    CHECK_MENTIONS(result.err, refusal);
    CHECK(result.err.size() < 600);
  }
}

TEST_CASE("Input that is within the limits, but not the memory, is refused for that") {
  if (is_sanitized) SKIP("a sanitizer needs a vast address space");
  const Scratch scratch;
  const std::string rows = repeated(10'000, repeated(1000, "1 1\n"));
  for (const auto& [command_for, bytes, refusal] : std::vector<OversizedInput>{
           {as_scene, heat + "a = [" + repeated(10'000, repeated(1000, "1,")) + "]", "memory"},
           {as_table, rows, "memory"},
           {as_terrain, repeated(10'000, repeated(1000, "1 1 1\n")), "memory"}}) {
    const Result result =
        warpglass(command_for(scratch.write("input.toml", bytes)), {"prlimit", "--as=1200000000"});
    CHECK(result.status == 2);
    CHECK_MENTIONS(result.err, "input.toml");
    CHECK_MENTIONS(result.err, refusal);
  }
}

TEST_CASE("A file that is past its limit is not hashed") {
  const Scratch scratch;
  const std::string huge = scratch.write("huge.csv", "0,1\n1,1\n");
  std::filesystem::resize_file(huge, 30'000'000'000);
  Process sweep({"__EGL_VENDOR_LIBRARY_FILENAMES=/no/such/file", program(), "sweep", "shallow-water",
                 "--backend", "cpu", "--set", "cells=[4, 4]", "--vary", "wave=" + huge, "--out",
                 scratch.path("out")});
  CHECK(sweep.wait() == 1);
  CHECK_MENTIONS(sweep.err(), "over the limit of 4 GB");
  CHECK(sweep.processor_time() < Seconds(3));
}

TEST_CASE("A pipe with no end is refused") {
  const Scratch scratch;
  std::filesystem::create_symlink("/dev/stdin", scratch.path("endless.toml"));
  const Result endless =
      warpglass(as_scene(scratch.path("endless.toml")), {"sh", "-c", "yes | \"$@\"", "sh"});
  CHECK(endless.status == 2);
  CHECK_MENTIONS(endless.err, "over the limit of 64 MB");
}

// It is timed, so it runs only by name.
TEST_CASE("Time and memory grow in proportion to the input", "[.growth]") {
  for (const ScalableInput& input : scalable_inputs) {
    const Cost usual = cost_of(input, input.usual);
    const Cost tenfold = cost_of(input, 10 * input.usual);
    std::cout << formatted("| {} {} | {:.2f} s, {:.0f} MB | {:.2f} s, {:.0f} MB |\n", input.usual, input.what,
                           usual.seconds, usual.megabytes, tenfold.seconds, tenfold.megabytes);
    CHECK(tenfold.seconds < 15 * usual.seconds);
    CHECK(tenfold.megabytes < 11 * usual.megabytes);
  }
}

}  // namespace warpglass::test
