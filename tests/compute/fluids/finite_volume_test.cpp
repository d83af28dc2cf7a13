// What the finite-volume solvers share: results that do not depend on the kernel, the slicing or the threads.

#include "compute/base/format.h"
#include "compute/device/cpu/loops.h"
#include "compute/numerics/finite_volume/clock_kernels.h"
#include "tests/support/relay_device.h"
#include "tests/support/support.h"

namespace warpglass::test {
namespace {

struct FlowCase {
  std::string simulation;
  std::string field;
  Settings settings;
};

const std::array flows{
    FlowCase{
        "shallow-water",
        "depth",
        {"bed=0.4 * sin(9 * x) * cos(7 * y)", "surface=x + y < 0.9 ? 0.6 : 0.1", "u=0.3", "manning=0.05"}},
    FlowCase{
        "shallow-water", "depth", {"bed=0.1 * x * y", "surface=1 + 0.2 * sin(20 * x + 11 * y)", "v=-0.5"}},
    FlowCase{"shallow-water",
             "depth",
             {"bed=0.4 * sin(9 * x) * cos(7 * y)", "surface=x + y < 0.9 ? 0.6 : 0.1", "scheme=minmod"}},
    FlowCase{
        "euler",
        "density",
        {"density=2 + sin(17 * x + 5 * y)", "pressure=x + y < 0.9 ? 3 : 1", "u=0.4", "v=x", "gravity=1"}}};

std::vector<float> after(Device& device, const FlowCase& flow, const Settings& more, const Goal& goal) {
  const auto simulation = start(device, flow.simulation, flow.settings + more);
  finish(*simulation, goal);
  return values_of(simulation->snapshot({}), flow.field);
}

}  // namespace

ON_EVERY_BACKEND("Tuned grid kernels match portable ones, and the CPU, at awkward sizes") {
  const auto cpu = device_for(Backend::cpu);
  const double tolerance = device.backend() == Backend::cpu ? 0 : 2e-5;
  const std::array<Settings, 3> variants{
      {{"left=fixed", "right=open"},
       {"left=periodic", "right=periodic", "bottom=periodic", "top=periodic"},
       {"scheme=lax-friedrichs", "top=open"}}};
  std::vector<Size> sizes{{1, 1}, {1, 37}, {27, 2}, {28, 6}, {29, 7}};
  // Larger grids span several tiles of a tuned kernel, and a wide one gives the CPU long runs of them.
  if (is_opencl_on_cpu(device)) {
    sizes.push_back({65, 33});
  } else {
    sizes.insert(sizes.end(), {{113, 50}, {129, 49}, {1001, is_gpu(device) ? 333 : 99}});
  }
  for (const FlowCase& flow : flows) {
    for (const Size cells : sizes) {
      for (const Settings& variant : variants) {
        const Settings settings = variant + Settings{formatted("cells=[{}, {}]", cells.x, cells.y)};
        INFO(flow.settings.front() << ", " << settings.front() << ", " << settings.back());
        const std::vector<float> tuned = after(device, flow, settings, {.steps = 8});
        CHECK(largest_difference(tuned, after(device, flow, settings + Settings{"kernels=portable"},
                                              {.steps = 8})) <= tolerance);
        if (device.backend() != Backend::cpu)
          CHECK(largest_difference(tuned, after(*cpu, flow, settings, {.steps = 8})) <= tolerance);
      }
    }
  }
}

TEST_CASE("Tuned grid kernels match portable ones on tall strips", "[cuda]") {
  const auto gpu = device_for(Backend::cuda);
  for (const FlowCase& flow : flows) {
    CHECK(largest_difference(after(*gpu, flow, {"cells=[4099, 4001]"}, {.steps = 8}),
                             after(*gpu, flow, {"cells=[4099, 4001]", "kernels=portable"}, {.steps = 8})) <
          2e-5);
  }
}

ON_EVERY_BACKEND("Results do not depend on how a run is sliced") {
  for (const FlowCase& flow : flows) {
    for (const Settings& scheme : {Settings{}, Settings{"scheme=lax-friedrichs"}}) {
      const Settings settings =
          scheme + Settings{is_opencl_on_cpu(device) ? "cells=[35, 19]" : "cells=[67, 45]"};
      const auto sliced = start(device, flow.simulation, flow.settings + settings);
      for (int pause = 1; pause < 40; ++pause) {
        finish(*sliced, {.position = 0.0051 * pause, .end_time = 0.2, .budget = Seconds(pause % 2)});
        sliced->snapshot({});
      }
      finish(*sliced, {.end_time = 0.2});
      CHECK(sliced->progress().position == 0.2);
      CHECK(largest_difference(values_of(sliced->snapshot({}), flow.field),
                               after(device, flow, settings, {.end_time = 0.2})) == 0);
    }
  }
}

TEST_CASE("Results depend neither on the number of threads nor on the width of the vectors") {
  const auto device = device_for(Backend::cpu);
  const auto results = [&](int threads, cpu::Vectors vectors, bool with_formulas) {
    cpu::set_thread_count(threads);
    cpu::set_vectors(vectors);
    std::vector<std::vector<float>> fields;
    fields.reserve(flows.size());
    for (const FlowCase& flow : flows)
      fields.push_back(after(*device, flow, {"cells=[301, 260]"}, {.steps = 10}));
    fields.push_back(
        values_of(run(*device, "microlensing", {"pixels=64", "width=6", "rays=9"}), "magnification"));
    if (with_formulas)
      fields.push_back(values_of(run(*device, "minimise/landscape-5d", {"grid=21"}), "sweep"));
    return fields;
  };
  const int usual = cpu::thread_count();
  // The last bit of a float's sine does depend on the vectors.
  CHECK((results(1, cpu::Vectors::none, false) == results(2, cpu::Vectors::sse2, false)));
  CHECK((results(2, cpu::Vectors::sse2, false) == results(2, cpu::Vectors::avx2, false)));
  CHECK((results(7, cpu::Vectors::avx2, true) == results(1, cpu::Vectors::avx2, true)));
  cpu::set_thread_count(usual);
}

TEST_CASE("A solver takes at most 40 bytes a cell for water, and 48 for gas") {
  const auto cpu = device_for(Backend::cpu);
  const auto bytes_a_cell = [&](const std::string& simulation, const Settings& settings) {
    // What more rows add, so that ghosts and fixed costs drop out.
    std::array<std::size_t, 2> bytes{};
    for (const int doubled : {0, 1}) {
      const auto counter = std::make_shared<RelayDevice>(cpu, cpu->info());
      const auto flow =
          start(*counter, simulation, settings + Settings{formatted("cells=[250, {}]", 50 << doubled)});
      finish(*flow, {.steps = 2});
      bytes.at(doubled) = counter->max_bytes;
    }
    return static_cast<double>(bytes[1] - bytes[0]) / (50 * 256);
  };
  for (const std::string kernels : {"kernels=tuned", "kernels=portable"}) {
    CHECK(bytes_a_cell("shallow-water", {kernels, "surface=1"}) <= 40);
    CHECK(bytes_a_cell("euler", {kernels, "gravity=1", "obstacle=x > 0.9"}) == 32);
    CHECK(bytes_a_cell("euler", {kernels, "scheme=weno5", "obstacle=x > 0.9"}) == 48);
  }
}

TEST_CASE("The clock keeps steps that a float would lose") {
  Time time{1000, 0};
  for (int step = 0; step < 100'000; ++step) time = time_after(time, 1e-5F);
  CHECK(std::abs(time_between({1000, 0}, time) - 1) < 1e-6);
}

}  // namespace warpglass::test
