// Whole flows in 2D and 3D: blasts, gravity and obstacles.
#include <cmath>

#include "compute/base/format.h"
#include "compute/base/text.h"
#include "tests/compute/fluids/cpu_agreement.h"
#include "tests/support/support.h"

namespace warpglass::test {
namespace {

const Settings methods{"scheme=minmod", "flux=hllc", "scheme=cweno", "scheme=weno5"};

/// The centre of the densest of `count` cells, `stride` apart, in cells.
double peak_of(const std::vector<float>& density, std::size_t count, std::size_t stride) {
  std::size_t peak = 0;
  for (std::size_t i = 0; i < count; ++i) peak = density[i * stride] > density[peak * stride] ? i : peak;
  return static_cast<double>(peak) + 0.5;
}

double max_abs_of(const Snapshot& snapshot, const std::string& field) {
  const std::vector<float> values = values_of(snapshot, field);
  return largest_difference(values, std::vector<float>(values.size()));
}

}  // namespace

ON_EVERY_BACKEND("Sedov's blast has its radius, in 2D and 3D") {
  // Walls through the centre leave a quarter, or an eighth.
  const Settings quarter{"cells=[100, 100]", "x=[0, 0.3]", "y=[0, 0.3]", "left=wall", "bottom=wall"};
  const Settings eighth{
      "cells=[32, 32, 32]", "x=[0, 0.4]",
      "y=[0, 0.4]",         "z=[0, 0.4]",
      "end_time=0.05",      "pressure=1e-4 + 0.4 * exp(-(x^2 + y^2 + z^2) / 0.025^2) / (pi^1.5 * 0.025^3)"};
  if (is_opencl_on_cpu(device)) {
    check_agrees_with_cpu(device, "euler/sedov", quarter + Settings{"cells=[32, 32]"}, "density");
    check_agrees_with_cpu(device, "euler-3d", eighth + Settings{"cells=[12, 12, 12]"}, "density");
    return;
  }
  const std::vector<float> gas_2d = values_of(run(device, "euler/sedov", quarter), "density");
  const double radius = 1.004022 * std::pow(0.05, 0.5) / 0.003;
  CHECK(std::abs(peak_of(gas_2d, 100, 1) - radius) < 3);
  CHECK(std::abs(peak_of(gas_2d, 100, 101) * std::numbers::sqrt2 - radius) < 3);

  const std::vector<float> gas_3d = values_of(run(device, "euler-3d", eighth), "density");
  for (const std::size_t stride : {1, 32, 1024})
    CHECK(std::abs(peak_of(gas_3d, 32, stride) - 1.032777 * std::pow(0.05, 0.4) / 0.0125) < 3);
}

TEST_CASE("The implosion stays symmetric about its diagonal") {
  for (const std::string flux : {"flux=central-upwind", "flux=hllc"}) {
    const std::vector<float> density =
        values_of(run(*device_for(Backend::cpu), "euler/implosion", {"cells=[80, 80]", flux}), "density");
    std::vector<float> mirrored(density.size());
    for (std::size_t i = 0; i < density.size(); ++i) mirrored[i] = density[i % 80 * 80 + i / 80];
    CHECK(largest_difference(density, mirrored) < 1e-3);
  }
}

ON_EVERY_BACKEND("Gravity holds a hydrostatic layer at rest") {
  for (const std::string& method : methods) {
    INFO(method);
    CHECK(max_abs_of(run(device, "euler",
                         {"cells=[4, 64]", "gravity=1", "density=y > 0.5 ? 1 : 2", "end_time=2", "flux=hllc",
                          "pressure=2 - (y > 0.5 ? 1 : 2) * (y - 0.5)", method}),
                     "mach") < 1e-4);
  }
  CHECK(max_abs_of(run(device, "euler-3d/rayleigh-taylor", {"cells=[4, 4, 32]", "w=0", "end_time=0.5"}),
                   "mach") < 1e-4);
}

ON_EVERY_BACKEND("A closed box with an obstacle keeps its mass and energy, by every method") {
  const Settings blast{"pressure=hypot(x - 0.3, y - 0.4) < 0.15 ? 20 : 1", "end_time=0.3"};
  const auto check = [&](const std::string& simulation, const Settings& settings) {
    const Snapshot before = run(device, simulation, blast + settings + Settings{"end_time=0"});
    const Snapshot after = run(device, simulation, blast + settings);
    for (const char* total : {"mass", "energy"}) {
      INFO(simulation << " " << total);
      CHECK(std::abs(scalar_of(after, total) / scalar_of(before, total) - 1) < 1e-6);
    }
  };
  for (const std::string& method : methods) {
    INFO(method);
    check("euler", {is_opencl_on_cpu(device) ? "cells=[21, 19]" : "cells=[41, 37]",
                    "obstacle=hypot(x - 0.6, y - 0.5) < 0.15", method});
    check("euler-3d", {"cells=[13, 11, 9]", "obstacle=hypot(x - 0.7, z - 0.5) < 0.2", method});
  }
  check("euler-3d", {"cells=[13, 11, 9]", "w=z * (1 - z)"});
}

ON_EVERY_BACKEND("An obstacle's nose has the pitot pressure") {
  const Settings nose{"cells=[80, 120]", "x=[0, 0.6]", "y=[0.14, 1.04]", "end_time=0.8"};
  if (is_opencl_on_cpu(device))
    return check_agrees_with_cpu(device, "euler/wind-tunnel", nose + Settings{"cells=[20, 30]"}, "pressure");
  // Rayleigh's formula gives 12.06 at Mach 3.
  const Snapshot result = run(device, "euler/wind-tunnel", nose);
  CHECK(std::abs(result.field("pressure")->at({0.386, 0.59}).value_or(NAN) / 12.06 - 1) < 0.02);
  CHECK(std::isnan(result.field("pressure")->at({0.5, 0.59}).value_or(NAN)));
}

ON_EVERY_BACKEND("A drawn wall holds a blast back, until it is erased") {
  const auto simulation =
      start(device, "euler", {"cells=[60, 6]", "y=[0, 0.1]", "pressure=x < 0.2 ? 10 : 1"});
  const auto beyond = [&](double time) {
    finish(*simulation, {.position = time});
    return simulation->snapshot(Settings{"pressure"}).field("pressure")->at({0.7, 0.05}).value_or(NAN);
  };
  simulation->use({"wall", {0.5, 0.05}, 0.15});
  CHECK(std::abs(beyond(0.4) - 1) < 1e-6);
  simulation->use({"erase", {0.5, 0.05}, 0.2});
  CHECK(beyond(0.7) > 1.2);
}

ON_EVERY_BACKEND("A tube along any of three axes is the 2D solver's") {
  for (const std::string method : {"kernels=tuned", "kernels=portable", "flux=hllc", "scheme=weno5"}) {
    const auto tube = [&](const std::string& simulation, char axis, const std::string& cells) {
      return values_of(run(device, simulation,
                           {cells, formatted("density={} < 0.5 ? 1 : 0.125", axis), "cfl=0.3", "end_time=0.2",
                            formatted("pressure={} < 0.5 ? 1 : 0.1", axis), method}),
                       "density");
    };
    INFO(method);
    const std::vector<float> gas_2d = tube("euler", 'x', "cells=[100, 1]");
    CHECK(largest_difference(gas_2d, tube("euler-3d", 'x', "cells=[100, 1, 1]")) < 1e-4);
    CHECK(largest_difference(gas_2d, tube("euler-3d", 'y', "cells=[1, 100, 1]")) < 1e-4);
    CHECK(largest_difference(gas_2d, tube("euler-3d", 'z', "cells=[1, 1, 100]")) < 1e-4);
  }
}

ON_EVERY_BACKEND("Every tuned gas kernel matches the portable one, and the CPU, at awkward sizes") {
  const auto cpu = device_for(Backend::cpu);
  const double tolerance = device.backend() == Backend::cpu ? 0 : 5e-5;
  const auto check = [&](const std::string& simulation, const Settings& settings) {
    const auto density = [&](Device& on, const Settings& more) {
      const auto flow = start(on, simulation, settings + more);
      finish(*flow, {.steps = 4});
      std::vector<float> values = values_of(flow->snapshot({}), "density");
      std::ranges::replace_if(values, [](float value) { return std::isnan(value); }, -1.0F);
      return values;
    };
    INFO(joined(settings));
    const std::vector<float> tuned = density(device, {});
    CHECK(largest_difference(tuned, device.backend() == Backend::opencl
                                        ? density(*cpu, {})
                                        : density(device, {"kernels=portable"})) <= tolerance);
    if (device.backend() == Backend::cuda) CHECK(largest_difference(tuned, density(*cpu, {})) <= tolerance);
  };
  // Smooth, and a few cells thick: elsewhere weno5 turns one rounding error into a thousand.
  const Settings gas_2d{"density=2 + sin(17 * x + 5 * y)", "pressure=2 + tanh(20 * (0.9 - x - y)) / 2",
                        "u=0.4", "v=x"};
  const Settings gas_3d{"density=2 + sin(17 * x + 5 * y - 7 * z)",
                        "pressure=2 + tanh(20 * (1.3 - x - y - z)) / 2", "u=0.4", "v=x", "w=-y"};
  // The largest grids span several tiles of a tuned kernel. OpenCL has no such kernel.
  const char* const largest_2d = is_opencl_on_cpu(device) ? "[70, 20]" : "[301, 70]";
  const char* const largest_3d = is_opencl_on_cpu(device) ? "[35, 7, 5]" : "[67, 19, 13]";
  for (const std::string& method : methods + Settings{"scheme=lax-friedrichs"}) {
    for (const Settings& setting :
         {Settings{method, "left=fixed", "right=open", "bottom=periodic", "top=periodic"},
          Settings{method, "gravity=1", "top=open", "obstacle=hypot(x - 0.9, y - 0.3) < 0.25"}}) {
      for (const std::string cells : {"[1, 1]", "[26, 37]", "[29, 2]", largest_2d})
        check("euler", gas_2d + setting + Settings{"cells=" + cells});
      for (const std::string cells : {"[1, 1, 1]", "[5, 17, 4]", largest_3d})
        check("euler-3d", gas_3d + setting + Settings{"front=open", "cells=" + cells});
    }
  }
}

ON_EVERY_BACKEND("A 3D gas goes back with a checkpoint, and says where it blew up") {
  // The only jump is across z, and the gas beyond it is calm.
  const Settings tube{"cells=[5, 4, 20]", "z=[2, 4]", "pressure=z < 3.5 ? 10 : 0.1"};
  const auto flow = start(device, "euler-3d", tube);
  finish(*flow, {.steps = 5});
  const Checkpoint early = flow->save();
  finish(*flow, {.steps = 40});
  const std::vector<float> first_pass = values_of(flow->snapshot({}), "density");
  flow->restore(early);
  finish(*flow, {.steps = 40});
  CHECK(values_of(flow->snapshot({}), "density") == first_pass);

  std::string message;
  try {
    run(device, "euler-3d", tube + Settings{"cfl=2"});
  } catch (const BlowUp& error) {
    message = error.what();
  }
  CHECK_MENTIONS(message, ", z = 3.");
  CHECK_MENTIONS(message, "over the stable limit of 0.33");
}

ON_EVERY_BACKEND("A drawn obstacle goes back with a checkpoint") {
  const auto flow = start(device, "euler", {"cells=[40, 30]", "pressure=x < 0.2 ? 10 : 1"});
  const auto pressure_after = [&](std::int64_t steps) {
    finish(*flow, {.steps = steps});
    return flow->snapshot(Settings{"pressure"}).field("pressure")->at({0.7, 0.5}).value_or(NAN);
  };
  const Checkpoint bare = flow->save();
  const float unhindered = pressure_after(96);
  flow->restore(bare);
  flow->use({"wall", {0.5, 0.5}, 0.15});
  const Checkpoint walled = flow->save();
  const float sheltered = pressure_after(96);
  CHECK(std::abs(sheltered - unhindered) > 0.1);
  CHECK(std::isnan(flow->snapshot({}).table("density_profile")->column("density").at(20)));
  flow->restore(bare);
  CHECK(pressure_after(96) == unhindered);
  flow->restore(walled);
  CHECK(pressure_after(96) == sheltered);
}

}  // namespace warpglass::test
