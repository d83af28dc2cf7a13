// Results do not depend on the units. Each simulation is run at scales from 1e-24 to 1e24, and must give what
// it gives at 1, scaled.
#include <cmath>

#include "app/scene/library.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/simulations/registry.h"
#include "tests/support/support.h"

namespace warpglass::test {
namespace {

struct Scaling {
  std::string simulation;
  /// A number in angle brackets is a power of the scale: "<2>" stands for the scale squared.
  Settings settings;
  std::string answer;  ///< A field; or a table and its column, with a point between them.
  double power;        ///< The answer goes as this power of the scale.
  double tolerance = 2e-5;
  /// Beyond these scales a refusal is right too, since the simulation's units are fixed.
  Interval must_run{1e-24, 1e24};
};

const Settings unit_square{"cells=[24, 16]", "x=[0, <1>]", "y=[0, <1>]"};
const std::string bump = "exp(-30 * ((x - 0.4)^2 + (y - 0.5)^2))";
const std::string scaled_bump = "exp(-30 * ((x / <1> - 0.4)^2 + (y / <1> - 0.5)^2))";
const Settings line_fit{"model=a + b * x", "names=a, b", "grid=11", "starts=2"};

/// A patch that crosses itself.
std::string curled_patch() {
  std::vector<std::string> rows;
  for (int row = 0; row < 4; ++row) {
    for (const auto& [x, z] : {std::pair(-1.0, 0.0), {2.0, 2.0}, {-2.1, 2.0}, {1.0, 0.1}})
      rows.push_back(formatted("['{} * <1>', '{} * <1>', '{} * <1>']", x, row, z + 0.3 * row));
  }
  return "patch=[" + joined(rows) + "]";
}

std::vector<Scaling> gas_scalings() {
  std::vector<Scaling> all;
  for (const auto& [simulation, cells] :
       {std::pair("euler", "cells=[24, 16]"), std::pair("euler-3d", "cells=[12, 8, 4]")}) {
    for (const Settings& method : {Settings{cells}, Settings{cells, "scheme=weno5", "flux=hllc"}}) {
      all.push_back({simulation,
                     method + Settings{"density=<1> * (1 + " + bump + ")",
                                       "pressure=<1> * (1 + 3 * " + bump + ")", "end_time=0.1"},
                     "pressure", 1, 1e-3});
      all.push_back({simulation,
                     method + Settings{"density=<-1>", "pressure=1 + 3 * " + bump, "end_time=0.1 * <-0.5>"},
                     "u", 0.5, 1e-3});
    }
  }
  all.push_back({"euler", unit_square + Settings{"pressure=1 + 3 * " + scaled_bump, "end_time=0.1 * <1>"},
                 "schlieren", -1, 1e-4});
  return all;
}

std::vector<Scaling> scalings() {
  std::vector<Scaling> all{
      {"heat", {"cells=[24, 16]", "initial=<1> * " + bump}, "temperature", 1},
      {"heat", unit_square + Settings{"initial=" + scaled_bump, "diffusivity=0.01 * <2>"}, "temperature", 0},
      {"heat",
       {"cells=[24, 16]", "initial=" + bump, "diffusivity=0.01 * <-1>", "end_time=<1>"},
       "temperature",
       0},
      {"wave", {"cells=[24, 16]", "initial=<1> * " + bump, "left=open"}, "height", 1},
      {"wave", unit_square + Settings{"initial=" + scaled_bump, "speed=<1>", "left=open"}, "height", 0},
      {"wave", {"cells=[24, 16]", "initial=" + bump, "speed=<-1>", "end_time=<1>"}, "height", 0},
      {"advection", {"cells=[24, 16]", "initial=<1> * " + bump, "v=0.5"}, "concentration", 1},
      {"advection", unit_square + Settings{"initial=" + scaled_bump, "end_time=<1>"}, "concentration", 0},
      {"navier-stokes",
       {"cells=[24, 16]", "u=<1> * " + bump, "viscosity=0.01 * <1>", "end_time=0.2 * <-1>"},
       "v",
       1},
      {"navier-stokes",
       unit_square + Settings{"u=" + scaled_bump, "viscosity=0.01 * <1>", "end_time=0.2 * <1>"}, "vorticity",
       -1},
      {"navier-stokes", {"cells=[24, 16]", "lid=1", "dye=<1> * " + bump, "end_time=0.2"}, "dye", 1},
      {"shallow-water", unit_square + Settings{"surface=1 + 0.3 * " + scaled_bump, "end_time=0.1 * <1>"},
       "depth", 0},
      {"shallow-water",
       {"cells=[24, 16]", "bed=0.8 * <1> * x", "surface=<1> * (0.5 + 0.3 * " + bump + ")",
        "end_time=0.1 * <-0.5>"},
       "depth",
       1,
       1e-3,
       {1e-8, 1e8}},
      {"nbody",
       {"bodies=[[<1>, 0, 0, 0, 0, 0, 0], ['0.1 * <1>', <1>, 0, 0, 0, 1, 0.1]]", "softening=0.05 * <1>",
        "dt=0.01 * <1>", "end_time=0.495 * <1>"},
       "bodies.y",
       1},
      {"nbody",
       {"bodies=[[<1>, 0, 0, 0, 0, 0, 0], ['0.1 * <1>', 1, 0, 0, 0, <0.5>, 0]]", "dt=0.01 * <-0.5>",
        "end_time=0.495 * <-0.5>"},
       "bodies.vx",
       0.5},
      {"microlensing",
       {"stars=[['0.3 * <0.5>', 0, <1>], [0, <0.5>, <1>]]", "kappa=0", "gamma=0.1", "width=3 * <0.5>",
        "margin=<0.5>", "source_size=0.1 * <0.5>", "pixels=8", "rays=400"},
       "magnification",
       0,
       0.01,
       {1e-4, 1e4}},
      {"minimise",
       {"function=<1> * (2 + sin(x) * cos(y) / (1 + x^2 + y^2))", "grid=21", "starts=1"},
       "lowest.value",
       1},
      {"minimise",
       {"function=(x / <1> - 0.3)^2 + (y / <1> + 0.2)^2", "bounds=[[-<1>, <1>], [-<1>, <1>]]",
        "method=simplex", "starts=5"},
       "minima.x",
       1},
      {"minimise",
       line_fit + Settings{"bounds=[[-<1>, <1>], [0, <1>]]",
                           "data=[[0, '0.1 * <1>'], [1, '0.5 * <1>'], [2, '0.7 * <1>'], [3, <1>]]"},
       "parameters.error", 1},
      {"minimise",
       line_fit + Settings{"bounds=[[-1, 1], [0, <-1>]]",
                           "data=[[0, 0.1], [<1>, 0.5], ['2 * <1>', 0.7], ['3 * <1>', 1]]"},
       "fit.model", 0},
      {"acoustics",
       {"sound_speed=1500 + z / <1>", "depth=20 * <1>", "range=100 * <1>", "source_depth=8 * <1>",
        "frequency=2000 * <-1>", "pixels=[2, 2]", "beams=8", "ray_spacing=10"},
       "rays.depth",
       1,
       2e-5,
       {1e-4, 1e4}},
      {"algebraic",
       {"function=z * <2> - x^2 * y - x * <2> / 3", "radius=<1>", "pixels=2", "kernels=portable"},
       "depth",
       1},
      {"patches", {curled_patch(), "levels=5"}, "curves.z", 1, 2e-5, {1e-24, 1e14}},
      {"matrix", {"size=[40, 24, 33]", "a=<1> * cos(9 * x * y)", "b=x + y"}, "c", 1},
      {"matrix", {"size=[40, 24, 33]", "a=<1> * cos(9 * x * y)", "b=<-1> * (x + y)"}, "c", 0},
      {"matrix",
       {"size=[40, 24, 33]", "a=<1> * cos(9 * x * y)", "b=<1> * (x + y)"},
       "c",
       2,
       2e-5,
       {1e-15, 1e18}}};
  std::ranges::copy(gas_scalings(), std::back_inserter(all));
  return all;
}

std::vector<double> answer_at(Device& device, const Scaling& scaling, double scale) {
  Settings settings = scaling.settings;
  for (std::string& text : settings) {
    for (std::size_t open = 0; (open = text.find('<')) != std::string::npos;) {
      const std::size_t length = text.find('>', open) - open - 1;
      text.replace(open, length + 2, formatted("{:e}", std::pow(scale, std::stod(text.substr(open + 1)))));
    }
  }
  const Snapshot result = run(device, scaling.simulation, settings);
  const std::size_t point = scaling.answer.find('.');
  std::vector<double> values;
  if (point == std::string::npos) {
    std::ranges::copy(values_of(result, scaling.answer), std::back_inserter(values));
  } else {
    REQUIRE(result.table(scaling.answer.substr(0, point)) != nullptr);
    values = result.table(scaling.answer.substr(0, point))->column(scaling.answer.substr(point + 1));
  }
  for (double& value : values) value /= std::pow(scale, scaling.power);
  return values;
}

}  // namespace

ON_EVERY_BACKEND("Results scale with their units, from 1e-24 to 1e24") {
  const std::vector<double> scales = is_opencl_on_cpu(device)
                                         ? std::vector{1e-24, 1e-4, 1e8, 1e24}
                                         : std::vector{1e-24, 1e-16, 1e-8, 1e-4, 1e4, 1e8, 1e16, 1e24};
  for (const Scaling& scaling : scalings()) {
    const std::vector<double> expected = answer_at(device, scaling, 1);
    const double size =
        std::abs(std::ranges::max(expected, {}, [](double value) { return std::abs(value); }));
    INFO(scaling.simulation << ": " << joined(scaling.settings));
    REQUIRE(size > 0);
    for (const double scale : scales) {
      try {
        const std::vector<double> found = answer_at(device, scaling, scale);
        INFO("at the scale " << scale);
        REQUIRE(found.size() == expected.size());
        double error = 0;
        for (std::size_t i = 0; i < found.size() && !std::isnan(error); ++i)
          error = std::max(std::abs(found[i] - expected[i]) / size, error);
        CHECK(error < scaling.tolerance);
      } catch (const InputError& refusal) {
        INFO("at the scale " << scale << ": " << refusal.what());
        CHECK(!scaling.must_run.contains(scale));
      }
    }
  }
}

TEST_CASE("Every simulation that has units is scaled by that test") {
  const std::vector<Scaling> all = scalings();
  for (const SimulationType* type : simulation_types()) {
    INFO(type->name);
    if (type->name == "simplify" || type->name == "tessellate") continue;  // Their own tests scale a mesh.
    // An angle on the sky has no scale to choose, and pictures and a user's kernel have no units.
    if (!type->timing.is_animation() && type->name != "correlation" && type->name != "kernel" &&
        type->name != "register" && type->name != "inpaint")
      CHECK(std::ranges::count(all, type->name, &Scaling::simulation) > 0);
  }
}

}  // namespace warpglass::test
