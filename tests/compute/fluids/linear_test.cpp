// The three linear equations: heat, wave and advection.
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <format>

#include "compute/numerics/finite_difference/stencil_solver.h"
#include "tests/support/support.h"

namespace warpglass::test {
namespace {

constexpr double two_pi = 2 * std::numbers::pi;

/// u' = u² in the last cell, beside a second field that stays as it is.
class Runaway final : public StencilSolver {
 public:
  explicit Runaway(Device& on) : StencilSolver(on, type(), settings(), {}) { add_plane("food", {"7"}, {}); }
  void update(const Setup& /*setup*/) override {}

 private:
  static const SimulationType& type() {
    static const SimulationType two_fields{.fields = {{{"u", "U"}}, {{"food", "Food"}}}};
    return two_fields;
  }
  static StencilSettings settings() {
    StencilSettings made;
    made.cells = {2, 1};
    made.initial = {"x > 0.5"};
    return made;
  }

  [[nodiscard]] double longest_stable_step() const override { return 0.1; }
  void step(double dt, double /*previous_dt*/) override {
    std::vector<float> values = plane(0).download();
    for (float& u : values) u += static_cast<float>(dt) * u * u;
    plane(0) = Buffer<float>(device(), values);
  }
};

/// From 32² to 64² cells, on a periodic square that starts as sin 2πx · sin 2πy.
double order_of(Device& device, const std::string& simulation, const std::string& field,
                const Settings& settings, const std::function<double(double, double)>& exact) {
  const Settings square{"left=periodic", "right=periodic", "bottom=periodic", "top=periodic",
                        "initial=sin(2 * pi * x) * sin(2 * pi * y)"};
  const auto error = [&](const std::string& cells) {
    return mean_error(run(device, simulation, square + settings + Settings{cells}), field, exact);
  };
  return std::log2(error("cells=[32, 32]") / error("cells=[64, 64]"));
}

double mode(double x, double y) { return std::sin(two_pi * x) * std::sin(two_pi * y); }

}  // namespace

ON_EVERY_BACKEND("Heat, waves and advection converge at their orders") {
  const double faded = std::exp(-2 * two_pi * two_pi * 0.01);
  CHECK(std::abs(order_of(device, "heat", "temperature", {},
                          [&](double x, double y) { return faded * mode(x, y); }) -
                 2) < 0.1);
  const double swung = std::cos(std::numbers::sqrt2 * two_pi * 0.9);
  CHECK(std::abs(order_of(device, "wave", "height", {"end_time=0.9", "cfl=0.5"},
                          [&](double x, double y) { return swung * mode(x, y); }) -
                 2) < 0.1);
  const auto carried = [&](const std::string& scheme) {
    return order_of(device, "advection", "concentration",
                    {"u=1", "v=-0.5", "end_time=0.25", "cfl=0.5", "scheme=" + scheme},
                    [](double x, double y) { return mode(x - 0.25, y + 0.125); });
  };
  CHECK(std::abs(carried("upwind") - 1) < 0.15);
  CHECK(std::abs(carried("lax-wendroff") - 2) < 0.1);
  CHECK(carried("mc") > 1.8);
}

ON_EVERY_BACKEND("Upwind smears, Lax-Wendroff rings, and the limiters do neither") {
  const auto once_round = [&](const std::string& scheme) {
    return run(device, "advection/three-shapes", {"scheme=" + scheme});
  };
  const Snapshot upwind = once_round("upwind");
  CHECK(scalar_of(upwind, "lowest") >= 0);
  CHECK(scalar_of(once_round("lax-wendroff"), "highest") > 1.1);
  for (const std::string limiter : {"minmod", "mc", "superbee"}) {
    const Snapshot limited = once_round(limiter);
    CHECK(scalar_of(limited, "lowest") > -1e-6);
    CHECK(scalar_of(limited, "highest") < 1 + 1e-6);
    CHECK(scalar_of(limited, "profile_error") < scalar_of(upwind, "profile_error") / 2);
    CHECK(std::abs(scalar_of(limited, "total") / scalar_of(upwind, "total") - 1) < 1e-5);
  }
}

ON_EVERY_BACKEND("A step just under the limit is stable, and one just over it explodes") {
  for (const std::string simulation : {"heat", "wave", "advection"}) {
    INFO(simulation);
    Settings rough{"cells=[32, 32]", "initial=sin(900 * x * y)", "left=periodic", "right=periodic",
                   "end_time=20"};
    if (simulation == "advection") rough = rough + Settings{"u=1", "v=0", "scheme=upwind"};
    CHECK(scalar_of(run(device, simulation, rough + Settings{"cfl=0.98"}), "highest") < 10);
    CHECK_THROWS_AS(run(device, simulation, rough + Settings{"cfl=1.05"}), BlowUp);
  }
}

ON_EVERY_BACKEND("Painted heat stays within walls, and a wave leaves by an open side") {
  const auto plate = start(device, "heat", {"cells=[40, 40]"});
  plate->use({"paint", {0.2, 0.3}, 0.1});
  const double painted = scalar_of(plate->snapshot({}), "total");
  finish(*plate, {.position = 5});
  CHECK(painted > 0);
  CHECK(std::abs(scalar_of(plate->snapshot({}), "total") / painted - 1) < 1e-5);

  const Snapshot after =
      run(device, "wave",
          {"cells=[400, 1]", "initial=exp(-(x - 0.5)^2 / 0.005)", "left=open", "right=open", "cfl=0.5"});
  CHECK(mean_error(after, "height", [](double, double) { return 0; }) < 0.001);
  const Snapshot at_limit = run(device, "wave/lens", {"cells=[48, 30]", "cfl=1", "end_time=10"});
  CHECK(mean_error(at_limit, "height", [](double, double) { return 0; }) < 0.1);
}

ON_EVERY_BACKEND("Nothing is carried through a wall, and heat leaves by an open side") {
  const Settings strip{"cells=[64, 4]", "initial=exp(-((x - 0.5) / 0.1)^2)"};
  const auto mean = [&](const std::string& scene, const std::string& field, const Settings& more) {
    return mean_error(run(device, scene, strip + more), field, [](double, double) { return 0.0; });
  };
  const double start = 0.1 * std::sqrt(std::numbers::pi);
  for (const std::string flow : {"u=1", "u=-1", "v=0.3"}) {
    CHECK(std::abs(mean("advection", "concentration",
                        {flow, "left=wall", "right=wall", "bottom=wall", "top=wall"}) /
                       start -
                   1) < 1e-4);
  }
  // The slowest mode of a rod with cold ends decays as exp(−π²κt).
  const auto left_at = [&](const std::string& time) {
    return mean("heat", "temperature", {"left=open", "right=open", "end_time=" + time});
  };
  CHECK(std::abs(std::log(left_at("10") / left_at("20")) / (0.1 * std::pow(std::numbers::pi, 2)) - 1) < 0.04);
}

ON_EVERY_BACKEND("A stencil of one's own can show a second field, and is stopped when it runs away") {
  Runaway solver(device);
  CHECK(values_of(solver.snapshot(Settings{"food"}), "food") == std::vector<float>{7, 7});
  finish(solver, {.position = 0.5});
  CHECK_THROWS_WITH(finish(solver, {.position = 5}),
                    Catch::Matchers::EndsWith("finite at x = 0.75, y = 0.5"));
}

}  // namespace warpglass::test
