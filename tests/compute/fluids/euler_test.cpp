// The 2D gas against exact solutions: shock tubes, a vortex and smooth waves, with every scheme and flux.
#include <cmath>

#include "compute/base/format.h"
#include "compute/simulations/fluids/euler/exact_riemann.h"
#include "tests/compute/fluids/cpu_agreement.h"
#include "tests/support/support.h"

namespace warpglass::test {

using namespace euler;

namespace {

struct Tube {
  const char* name;
  GasState left;
  GasState right;
  double time;
  GasState star;  ///< The star state left of the contact, from an independent solver.
  double limit;
};

const std::array tubes{
    Tube{"Sod", {1, 0, 1}, {0.125, 0, 0.1}, 0.2, {0.4263194282, 0.92745262, 0.3031301781}, 2.1e-3},
    Tube{"Toro 1", {1, 0, 1}, {0.125, 0, 0.1}, 0.25, {0.4263194282, 0.92745262, 0.3031301781}, 2.1e-3},
    Tube{"Lax",
         {0.445, 0.698, 3.528},
         {0.5, 0, 0.571},
         0.14,
         {0.3445684742, 1.528723027, 2.466097919},
         8.5e-3},
    Tube{"Toro 2", {1, -2, 0.4}, {1, 2, 0.4}, 0.15, {0.02185211821, 0, 0.00189387342}, 3.3e-3},
    Tube{"Toro 3", {1, 0, 1000}, {1, 0, 0.01}, 0.012, {0.5750622985, 19.59745139, 460.8937875}, 0.057},
    Tube{"Toro 4", {1, 0, 0.01}, {1, 0, 100}, 0.035, {5.992416864, -6.19632825, 46.09504425}, 0.057},
    Tube{"Toro 5",
         {5.99924, 19.5975, 460.894},
         {5.99242, -6.19633, 46.095},
         0.035,
         {14.28234995, 8.689774412, 1691.646955},
         0.18}};

const Settings periodic{"left=periodic", "right=periodic", "bottom=periodic", "top=periodic"};

Settings settings_for(const Tube& tube, bool along_x) {
  const auto step = [&](const char* key, double GasState::* part) {
    return formatted("{}={} < 0.5 ? {} : {}", key, along_x ? "x" : "y", tube.left.*part, tube.right.*part);
  };
  return Settings{step("density", &GasState::density), step(along_x ? "u" : "v", &GasState::velocity),
                  step("pressure", &GasState::pressure), formatted("end_time={}", tube.time)} +
         (along_x ? Settings{"cells=[400, 4]", "left=open", "right=open", "shock_tube=true"}
                  : Settings{"cells=[4, 400]", "bottom=open", "top=open"});
}

/// A vortex that the wind carries once round a periodic square.
Settings vortex_settings(int cells) {
  const std::string f = "exp((1 - (x - 5)^2 - (y - 5)^2) / 2)";
  const std::string temperature = formatted("(1 - 25 * 0.4 * {}^2 / (8 * 1.4 * pi^2))", f);
  return periodic + Settings{formatted("cells=[{0}, {0}]", cells),
                             "x=[0, 10]",
                             "y=[0, 10]",
                             "end_time=10",
                             "density=" + temperature + "^2.5",
                             "pressure=" + temperature + "^3.5",
                             "u=1 - 5 * " + f + " / (2 * pi) * (y - 5)",
                             "v=1 + 5 * " + f + " / (2 * pi) * (x - 5)"};
}

double vortex_error(Device& device, int cells, const Settings& method = {}) {
  const Snapshot result = run(device, "euler", vortex_settings(cells) + method);
  return mean_error(result, "density", [](double x, double y) {
    return std::pow(1 - 10 * std::exp(1 - std::pow(x - 5, 2) - std::pow(y - 5, 2)) /
                            (11.2 * std::pow(std::numbers::pi, 2)),
                    2.5);
  });
}

}  // namespace

TEST_CASE("The exact Riemann solver finds the known star states") {
  for (const Tube& tube : tubes) {
    INFO(tube.name);
    const GasState star = RiemannProblem(tube.left, tube.right, 1.4).at(tube.star.velocity - 1e-3);
    CHECK(std::abs(star.density / tube.star.density - 1) < 1e-8);
    CHECK(std::abs(star.pressure / tube.star.pressure - 1) < 1e-8);
    CHECK(std::abs(star.velocity - tube.star.velocity) < 1e-7);
  }
  CHECK(RiemannProblem({1, -10, 1}, {1, 10, 1}, 1.4).at(0).density == 0);
}

ON_EVERY_BACKEND("Shock tubes meet their exact solutions, along either axis") {
  for (const Tube& tube : tubes) {
    INFO(tube.name);
    const RiemannProblem exact(tube.left, tube.right, 1.4);
    const auto density_at = [&](double position) { return exact.at((position - 0.5) / tube.time).density; };
    if (is_opencl_on_cpu(device)) {
      check_agrees_with_cpu(device, "euler", settings_for(tube, true) + Settings{"cells=[100, 4]"},
                            "density");
      check_agrees_with_cpu(device, "euler", settings_for(tube, false) + Settings{"cells=[4, 100]"},
                            "density");
      continue;
    }
    const Snapshot along_x = run(device, "euler", settings_for(tube, true));
    const double error = mean_error(along_x, "density", [&](double x, double) { return density_at(x); });
    CHECK(error < tube.limit);
    const std::vector<float> density = values_of(along_x, "density");
    double middle_row_error = 0;
    for (int x = 0; x < 400; ++x)
      middle_row_error += std::abs(density[800 + x] - density_at((x + 0.5) / 400)) / 400;
    CHECK(std::abs(scalar_of(along_x, "profile_error") / middle_row_error - 1) < 1e-6);
    CHECK(mean_error(run(device, "euler", settings_for(tube, false)), "density",
                     [&](double, double y) { return density_at(y); }) < tube.limit);
  }
}

ON_EVERY_BACKEND("The isentropic vortex converges at second order") {
  const double coarse = vortex_error(device, 64);
  CHECK(coarse < 2.8e-3);
  if (is_opencl_on_cpu(device)) return;  // The fine grid takes eight times as long.
  const double fine = vortex_error(device, 128);
  CHECK(fine < 5.3e-4);
  CHECK(coarse / fine > 4);
}

ON_EVERY_BACKEND("weno5 carries the vortex better than PyClaw's 2.2e-4") {
  const Settings method{"scheme=weno5", "flux=hllc"};
  if (is_opencl_on_cpu(device))
    return check_agrees_with_cpu(device, "euler", vortex_settings(24) + method, "density");
  CHECK(vortex_error(device, 128, method) < 2.2e-4);
}

ON_EVERY_BACKEND("Each scheme converges at its order on a smooth wave") {
  // A short step keeps the third-order error in time out of weno5's way.
  const auto order = [&](const std::string& scheme, int cells) {
    const auto error = [&](int count) {
      return mean_error(
          run(device, "euler",
              periodic + Settings{formatted("cells=[{}, 1]", count), "density=1 + 0.2 * sin(2 * pi * x)",
                                  "u=1", "end_time=1", "cfl=0.2", "scheme=" + scheme}),
          "density", [](double x, double) { return 1 + 0.2 * std::sin(2 * std::numbers::pi * x); });
    };
    return std::log2(error(cells) / error(2 * cells));
  };
  CHECK(order("minmod", 64) > 1.8);
  CHECK(order("cweno", 64) > 2.7);
  CHECK(order("weno5", 16) > 4.5);
}

ON_EVERY_BACKEND("Every scheme and flux keeps gas positive in the hardest tubes") {
  // Its limit is the error of a shock that is two cells out.
  const Tube mach_10{"Mach 10", {8, 8.25, 116.5}, {1.4, 0, 1}, 0.04, {}, 2 * 6.6 / 400};
  const Tube vacuum{"vacuum", {1, -4, 0.4}, {1, 4, 0.4}, 0.08, {}, 0.01};
  for (const Tube& tube : {tubes[0], tubes[3], tubes[4], mach_10, vacuum}) {
    const RiemannProblem exact(tube.left, tube.right, 1.4);
    for (const std::string scheme : {"minmod", "cweno", "weno5"}) {
      for (const std::string flux : {"central-upwind", "hllc"}) {
        INFO(tube.name << ", " << scheme << ", " << flux);
        const Settings settings = settings_for(tube, true) + Settings{"scheme=" + scheme, "flux=" + flux};
        if (is_opencl_on_cpu(device)) {
          // A negative density or pressure would end the run with an error.
          check_agrees_with_cpu(device, "euler", settings + Settings{"cells=[64, 1]"}, "density");
          continue;
        }
        const Snapshot result = run(device, "euler", settings + Settings{"cells=[400, 1]"});
        CHECK(std::ranges::min(values_of(result, "density")) > 0);
        CHECK(std::ranges::min(values_of(result, "pressure")) > 0);
        // The limits are minmod's. Third order is no help at a jump, and cweno is softer there.
        CHECK(mean_error(result, "density", [&](double x, double) {
                return exact.at((x - 0.5) / tube.time).density;
              }) < (scheme == "minmod" ? 1 : 2) * tube.limit);
      }
    }
  }
}

ON_EVERY_BACKEND("Light gas between a wall and heavy gas stays positive, with every scheme and flux") {
  for (const std::string scheme : {"minmod", "cweno", "weno5"}) {
    for (const std::string flux : {"central-upwind", "hllc"}) {
      INFO(scheme << ", " << flux);
      const Snapshot result =
          run(device, "euler",
              {is_opencl_on_cpu(device) ? "cells=[50, 4]" : "cells=[200, 4]", "x=[-1, 1]", "y=[0, 0.04]",
               "left=open", "right=open", "gamma=5/3", "density=x < 0 ? 0.1 : 5", "u=x < 0 ? 4 : 0",
               "v=x < 0 ? -1 : 0", "pressure=x < 0 ? 0.05 : 2", "end_time=0.2", "scheme=" + scheme,
               "flux=" + flux});
      CHECK(std::ranges::min(values_of(result, "density")) > 0);
    }
  }
}

ON_EVERY_BACKEND("Lax-Friedrichs is the textbook's scheme") {
  // In a uniform wind, each cell becomes the mean of its four neighbours less a central difference.
  const auto simulation =
      start(device, "euler",
            periodic + Settings{"cells=[5, 5]", "x=[0, 5]", "y=[0, 5]", "scheme=lax-friedrichs",
                                "density=hypot(x - 2.5, y - 2.5) < 0.1 ? 2 : 1", "u=0.5"});
  finish(*simulation, {.steps = 1});
  const Snapshot result = simulation->snapshot({});
  const double carried = 0.5 * scalar_of(result, "time") / 2;
  std::vector<float> expected(25, 1);
  expected[7] = expected[17] = 1.25F;
  expected[11] = static_cast<float>(1.25 - carried);
  expected[13] = static_cast<float>(1.25 + carried);
  CHECK(largest_difference(values_of(result, "density"), expected) < 1e-6);
}

ON_EVERY_BACKEND("Walls keep a blast's mass and energy") {
  const Settings blast{"cells=[61, 47]", "pressure=hypot(x - 0.3, y - 0.4) < 0.1 ? 20 : 1"};
  const Snapshot before = run(device, "euler", blast + Settings{"end_time=0"});
  const Snapshot after = run(device, "euler", blast + Settings{"end_time=1"});
  CHECK(scalar_of(before, "steps") == 0);
  CHECK(std::abs(scalar_of(after, "mass") - 1) < 1e-6);
  CHECK(std::abs(scalar_of(after, "energy") / scalar_of(before, "energy") - 1) < 1e-6);
}

ON_EVERY_BACKEND("Gravity accelerates gas and does not heat it") {
  const Snapshot result =
      run(device, "euler", periodic + Settings{"cells=[8, 8]", "gravity=2", "end_time=0.5"});
  CHECK(mean_error(result, "v", [](double, double) { return -1; }) < 1e-6);
  CHECK(mean_error(result, "pressure", [](double, double) { return 1; }) < 1e-5);
}

ON_EVERY_BACKEND("Mach number, vorticity and schlieren are what their names say") {
  const Snapshot result =
      run(device, "euler", {"cells=[20, 30]", "density=1 + 3 * x + 4 * y", "u=-2 * y", "v=x", "end_time=0"});
  CHECK(mean_error(result, "vorticity", [](double, double) { return 3; }) < 1e-4);
  CHECK(mean_error(result, "schlieren", [](double, double) { return 5; }) < 1e-4);
  CHECK(mean_error(result, "mach", [](double x, double y) {
          return std::hypot(2 * y, x) * std::sqrt((1 + 3 * x + 4 * y) / 1.4);
        }) < 1e-4);
}

ON_EVERY_BACKEND("A run that blows up says so") {
  std::string message;
  try {
    run(device, "euler/sod", {"cfl=1.9"});
  } catch (const RunError& error) {
    message = error.what();
  }
  CHECK_MENTIONS(message, "The CFL number 1.9 is over the stable limit");
  CHECK_MENTIONS(refusal([&] { start(device, "euler", {"pressure=x - 0.5"}); }), "must be positive");
}

}  // namespace warpglass::test
