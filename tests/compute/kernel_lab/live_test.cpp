// Kernels as live simulations, and the lab through the command line.
#include <nlohmann/json.hpp>

#include "app/engine/run/run.h"
#include "app/scene/library.h"
#include "tests/compute/kernel_lab/lab.h"
#include "tests/support/process.h"

namespace warpglass::test {
namespace {

Scene counter_scene(const std::string& step) {
  return load_scene("kernel/heat",
                    kernel_settings("__global__ void k(float* u, float* next, float rate, int t) {\n"
                                    "int i = threadIdx.x; next[i] = " +
                                        step + "; }",
                                    "float u[8][8]\nfloat next[8][8]", "k<<<1, 64>>>(u, next, rate, t)") +
                        Settings{"constants.rate=1"});
}

/// Returns the first cell, once the run has taken that many steps in all.
float first_cell_at(Run& run, int steps) {
  const Goal goal{.end_time = 1.0 * steps};
  while (!goal.reached_by(run.progress())) run.advance(goal);
  return values_of(*run.snapshot_at(unlimited), "u").at(0);
}

void check_live_run(const std::shared_ptr<Device>& device) {
  Scene scene = counter_scene("u[i] + rate");
  Run run(device, *scene.type, scene.setup);
  run.show({"u"});
  CHECK(first_cell_at(run, 5) == 5);
  const Run::Saved saved = run.save();

  // A slider and an edit both leave the state as it is.
  scene.set("constants.rate", 10);
  REQUIRE(run.update(scene.setup));
  CHECK(!run.progress().pending);
  CHECK(first_cell_at(run, 7) == 25);
  REQUIRE(run.update(counter_scene("u[i] + t").setup));
  CHECK(first_cell_at(run, 9) == 25 + 7 + 8);
  // Code that does not compile leaves the last that did running.
  REQUIRE(run.update(counter_scene("u[i] +").setup));
  CHECK(first_cell_at(run, 10) == 49);
  CHECK(run.snapshot_at(unlimited)->listing->diagnostics.at(0).line == 2);

  // One that never ends holds the run, until it is mended.
  REQUIRE(run.update(counter_scene("0; while (*(volatile float*)u > 0) {}").setup));
  CHECK(first_cell_at(run, 20) == 49);
  CHECK(findings_of(*run.snapshot_at(unlimited)) == "endless 2");
  REQUIRE(run.update(counter_scene("u[i] * 2").setup));
  run.use({"paint", {0, 0}, 0.1});
  CHECK(first_cell_at(run, 13) == 8);
  CHECK(values_of(*run.snapshot_at(unlimited), "u").at(1) == 49 * 8);

  // A slider that moves an index is traced before the run goes on, whether it makes a fault or mends one.
  Scene shifted = counter_scene("u[i] + 1 + u[i + t * 1000000ll] * (t != 0)");
  shifted.set("launch", "k<<<1, 64>>>(u, next, 0, rate - 1)");
  int steps = 13;
  for (const int rate : {1, 2, 1}) {
    shifted.set("constants.rate", rate);
    REQUIRE(run.update(shifted.setup));
    CHECK(run.progress().pending);
    ++steps;
    CHECK(first_cell_at(run, steps) == static_cast<float>(steps - 5));
    CHECK(findings_of(*run.snapshot_at(unlimited)) == (rate == 2 ? "out-of-bounds 2" : ""));
  }

  run.restore(saved);
  CHECK(first_cell_at(run, 6) == 6);
  scene.set("buffers", "float u[8][8] = rate\nfloat next[8][8]");
  CHECK(!run.update(scene.setup));
}

}  // namespace

TEST_CASE("A live kernel follows edits, sliders and the brush, and goes back to a checkpoint (CPU)",
          "[cpu]") {
  check_live_run(device_for(Backend::cpu));
}
TEST_CASE("A live kernel follows edits, sliders and the brush, and goes back to a checkpoint (CUDA)",
          "[cuda]") {
  check_live_run(device_for(Backend::cuda));
}

TEST_CASE("A launch that cannot be made leaves a live run's state as it is") {
  Scene scene = counter_scene("u[i] + 1");
  scene.set("launch", "k<<<1, 64 * rate * (t < 9)>>>(u, next, 0, t)");
  Run run(device_for(Backend::cpu), *scene.type, scene.setup);
  run.show({"u"});
  CHECK(first_cell_at(run, 3) == 3);
  const Run::Saved saved = run.save();
  scene.set("constants.rate", 100);
  REQUIRE(run.update(scene.setup));
  CHECK(first_cell_at(run, 5) == 5);
  CHECK_MENTIONS(problem_of(*run.snapshot_at(unlimited)), "launch: ");
  CHECK(first_cell_at(run, 20) == 9);
  CHECK_MENTIONS(run.snapshot_at(unlimited)->notes.at(0), "its next launch cannot be made");
  run.restore(saved);
  CHECK(first_cell_at(run, 6) == 6);

  scene.set("reference", "k<<<1, 64>>>(u, next, 0, t)");
  REQUIRE(run.update(scene.setup));
  std::ignore = first_cell_at(run, 7);
  CHECK_MENTIONS(problem_of(*run.snapshot_at(unlimited)), "reference: a live run");
}

ON_EVERY_BACKEND("A live kernel's own variables last through a slider, and go back to a checkpoint") {
  if (is_opencl_on_cpu(device)) SKIP("the tracer is the same on every back end but CUDA");
  Scene scene =
      load_scene("kernel/heat", kernel_settings(R"(__device__ int sum, table[2] = {3, 10};
__device__ int* last = table + 1;
__global__ void k(float* next, int n) { static int calls = 100; sum += n * *last; *next = sum + ++calls; })",
                                                "float u[1]\nfloat next[1]", "k<<<1, 1>>>(next, n)") +
                                    Settings{"constants.n=100"});
  Run run(device.shared_from_this(), *scene.type, scene.setup);
  run.show({"u"});
  CHECK(first_cell_at(run, 2) == 2102);
  const Run::Saved saved = run.save();
  scene.set("constants.n", 200);
  REQUIRE(run.update(scene.setup));
  CHECK(first_cell_at(run, 4) == 6104);
  run.restore(saved);
  CHECK(first_cell_at(run, 3) == 3103);
}

TEST_CASE("A buffer of several pieces goes to the GPU and back whole", "[cuda]") {
  const Snapshot snapshot =
      run_kernel("__global__ void k(int* a) { a[blockIdx.x * 1000 + threadIdx.x] += 1; }",
                 "int a[2500000] = x", "k<<<2500, 1000>>>(a)", {"expect=a = x + 1"}, Backend::cuda);
  CHECK(scalar_of(snapshot, "seconds") > 0);
  CHECK(scalar_of(snapshot, "correct") == 1);
}

TEST_CASE("A live kernel that faults on the GPU holds the run at its last whole state", "[cuda]") {
  const Scene scene = counter_scene("u[i + (t / 5) * (1ll << 36)] + 1");
  Run run(device_for(Backend::cuda), *scene.type, scene.setup);
  run.show({"u"});
  CHECK(first_cell_at(run, 3) == 3);
  std::ignore = run.save();
  CHECK(first_cell_at(run, 9) == 3);
  CHECK_MENTIONS(run.snapshot_at(unlimited)->notes.at(0), "stopped at line 2 for an illegal memory access");
  REQUIRE(run.update(counter_scene("u[i] + 1").setup));
  CHECK(first_cell_at(run, 9) == 9);
}

ON_EVERY_BACKEND("The built-in live kernels do their physics") {
  require_nvrtc();
  if (is_opencl_on_cpu(device)) SKIP("the tracer is the same on every back end but CUDA");
  const Snapshot heat = run(
      device, "kernel/heat",
      {"constants.n=32", "end_time=50", "buffers=float u[n][n] = cos(pi * (x + 0.5) / n)\nfloat next[n][n]",
       "expect=u = cos(pi * (x + 0.5) / n) * (1 - 4 * rate * sin(pi / 2 / n)^2)^t"});
  CHECK(scalar_of(heat, "correct") == 1);
  CHECK(scalar_of(heat, "time") == 50);

  // A glider moves one cell diagonally in four steps, and so comes round a board of 8 in 32.
  const std::string glider =
      "formulas.soup=255 * ((y == 0 && x < 3) || (y == 1 && x == 2) || (y == 2 && x == 1))";
  const auto alive_after = [&](int steps) {
    std::vector<float> cells = values_of(
        run(device, "kernel/life", {"constants.n=8", glider, "end_time=" + std::to_string(steps)}), "cells");
    for (float& cell : cells) cell = cell == 255 ? 1 : 0;
    return cells;
  };
  CHECK(alive_after(32) == alive_after(0));
  CHECK(alive_after(16) != alive_after(0));
}

TEST_CASE(
    "compute writes each buffer in its own type and shape, and exits with 2 only if the code cannot be "
    "launched") {
  const Scratch scratch;
  const auto compute = [&](const std::string& code) {
    Settings arguments{"compute", "kernel", "--backend", "cpu", "--out", scratch.path("out")};
    for (const std::string& setting :
         kernel_settings(code, "uchar a[2][3][5] = 256 + x\ndouble b[7] = 0.1", "k<<<1, 8>>>(a, b)"))
      arguments = arguments + Settings{"--set", setting};
    return warpglass(arguments);
  };
  REQUIRE(compute("__global__ void k(char* a, double* b) {\nb[threadIdx.x] += 1; if (threadIdx.x == 1) "
                  "printf(\"=1\\x1b[2J\"); }")
              .status == 0);
  const std::string a = bytes_of(scratch.path("out/a.npy"));
  CHECK_MENTIONS(a, "'descr': '|u1', 'fortran_order': False, 'shape': (2, 3, 5)");
  CHECK(a.substr(128, 6) == std::string("\0\1\2\3\4\0", 6));
  CHECK_MENTIONS(bytes_of(scratch.path("out/b.npy")),
                 "'descr': '<f8', 'fortran_order': False, 'shape': (7,)");
  CHECK(bytes_of(scratch.path("out/findings.csv")) ==
        "kind,line,other_line,message\nout-of-bounds,2,0,\"Thread 7 of block 0 reads b[7], but b has 7 "
        "elements.\"\n");
  CHECK(
      bytes_of(scratch.path("out/lines.csv")).starts_with("line,global_load_requests,global_load_sectors,"));
  CHECK(bytes_of(scratch.path("out/output.txt")) == "=1");

  const Result broken = compute("__global__ void k(char* a, double* b) {\nc = 1; }");
  CHECK(broken.status == 2);
  CHECK_MENTIONS(broken.err, "line 2: identifier \"c\" is undefined");
  CHECK(bytes_of(scratch.path("out/a.npy")) == a);
}

TEST_CASE("A tile's width can be swept and compared") {
  require_nvrtc();
  const Scratch scratch;
  const Result sweep = warpglass({"sweep", "kernel/multiply", "--backend", "cpu", "--set", "constants.n=32",
                                  "--vary", "constants.tile=8,16", "--out", scratch.path("s")});
  INFO(sweep.err);
  REQUIRE(sweep.status == 0);
  const auto sectors_of = [&](const std::string& run) {
    return nlohmann::json::parse(bytes_of(scratch.path("s/" + run + "/summary.json")))
        .at("global_load_sectors")
        .get<int>();
  };
  CHECK(std::pair(sectors_of("run-0001"), sectors_of("run-0002")) == std::pair(1024, 512));

  REQUIRE(warpglass({"compute", "kernel/tile", "--backend", "cpu", "--set", "compare.a.constants.padding=1",
                     "--out", scratch.path("c")})
              .status == 0);
  const auto summary = nlohmann::json::parse(bytes_of(scratch.path("c/summary.json")));
  CHECK(summary.at("bank_conflicts") == 3968);
  CHECK_MENTIONS(bytes_of(scratch.path("c/a_lines.csv")), "\n8,0,0,128,512,0,");
  CHECK(summary.at("out_difference_max") == 0);
}

}  // namespace warpglass::test
