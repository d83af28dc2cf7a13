// Water that comes and goes: driven sides, rain, brushes, and the maps of a flood.
#include <cmath>
#include <format>

#include "tests/compute/fluids/cpu_agreement.h"
#include "tests/support/support.h"

namespace warpglass::test {
namespace {

/// The depth over the bump by Bernoulli's law, from the total head.
double settled_depth(double x, double discharge, double head, bool is_supercritical) {
  const double above_bed = head - std::max(0.0, 0.2 - 0.05 * (x - 10) * (x - 10));
  double near = std::cbrt(discharge * discharge / 9.81);
  double far = is_supercritical ? 1e-3 : 10;
  for (int halving = 0; halving < 60; ++halving) {
    const double h = (near + far) / 2;
    (h + discharge * discharge / (2 * 9.81 * h * h) > above_bed ? far : near) = h;
  }
  return near;
}

double outflow_head(double discharge, double depth) {
  return depth + discharge * discharge / (2 * 9.81 * depth * depth);
}
double crest_head(double discharge) { return 0.2 + 1.5 * std::cbrt(discharge * discharge / 9.81); }

double value_at(Simulation& simulation, const std::string& field, Point position) {
  return simulation.snapshot(Settings{field}).field(field)->at(position).value_or(NAN);
}

}  // namespace

ON_EVERY_BACKEND("The three flows over a bump settle on Bernoulli's depths") {
  const auto check = [&](const std::string& name, double limit, const std::function<double(double)>& exact) {
    INFO(name);
    const std::string scene = "shallow-water/over-bump-" + name;
    if (is_opencl_on_cpu(device))
      return check_agrees_with_cpu(device, scene, {"cells=[64, 1]", "end_time=20"}, "depth");
    const Snapshot result = run(device, scene, {"cells=[200, 1]"});
    CHECK(mean_error(result, "depth", [&](double x, double) { return exact(x); }) < limit);
    CHECK(scalar_of(result, "profile_error") < limit);
  };
  check("subcritical", 7e-5, [](double x) { return settled_depth(x, 4.42, outflow_head(4.42, 2), false); });
  check("transcritical", 1.7e-4, [](double x) { return settled_depth(x, 1.53, crest_head(1.53), x > 10); });
  check("jump", 6.7e-4, [](double x) {
    return x < 11.6656 ? settled_depth(x, 0.18, crest_head(0.18), x > 10)
                       : settled_depth(x, 0.18, outflow_head(0.18, 0.33), false);
  });
}

ON_EVERY_BACKEND("Rain that is under the rounding of a deep lake still adds up") {
  // A step brings 1e-7 m, and a depth of 10 m is rounded to 1e-6.
  const Snapshot lake =
      run(device, "shallow-water",
          {"cells=[4, 4]", "x=[0, 4]", "y=[0, 4]", "surface=10", "rain=18", "end_time=200"});
  CHECK(std::abs((scalar_of(lake, "mass") / 16 - 10) / 1e-3 - 1) < 0.005);
}

ON_EVERY_BACKEND("Arrows point along the flow, and stay off dry land") {
  const Snapshot river = run(
      device, "shallow-water",
      {"cells=[64, 64]", "bed=y > 0.5 ? 2 : 0", "surface=1", "u=0.3", "v=-0.4", "arrows=8", "end_time=0"});
  REQUIRE(!river.shapes.strokes.empty());
  Point sum;
  for (const Shapes::Stroke& stroke : river.shapes.strokes) {
    CHECK(std::max(stroke.from.y, stroke.to.y) < 0.55);
    // The barbs lie either side of the shaft, so only what is along it adds up.
    sum = {sum.x + stroke.to.x - stroke.from.x, sum.y + stroke.to.y - stroke.from.y};
  }
  CHECK(sum.x > 0);
  CHECK(std::abs(sum.y / sum.x + 4.0 / 3) < 1e-3);
}

ON_EVERY_BACKEND("Rain and an inflow add what they say, to dry land too") {
  const Settings slope{"cells=[40, 20]", "x=[0, 20]",  "y=[0, 10]",
                       "bed=-0.02 * x",  "surface=-5", "end_time=30"};
  CHECK(std::abs(scalar_of(run(device, "shallow-water", slope + Settings{"rain=3600"}), "mass") / 6 - 1) <
        1e-4);
  const Settings filling{"left=inflow", "inflow=y < 5 ? 0.002 * t : 0"};
  CHECK(std::abs(scalar_of(run(device, "shallow-water", slope + filling), "mass") / 4.5 - 1) < 1e-5);
  // A pulse that is over within one round of steps, and a formula that is negative after the end.
  const Settings coarse{"cells=[32, 32]", "x=[0, 1000]", "y=[0, 1000]",
                        "surface=-1",     "left=inflow", "end_time=100"};
  const auto delivered = [&](const std::string& inflow) {
    return scalar_of(run(device, "shallow-water", coarse + Settings{"inflow=" + inflow}), "mass") / 1000;
  };
  CHECK(std::abs(delivered("max(0, 1 - ((t - 15) / 12)^2)") / 16 - 1) < 1e-5);
  CHECK(std::abs(delivered("1 - t / 100") / 50 - 1) < 1e-5);
}

ON_EVERY_BACKEND("Only a well-balanced scheme leaves a lake still") {
  const auto max_rate = [&](const std::string& balance) {
    return run(device, "shallow-water/still-lake", {"cells=[100, 64]", "end_time=5", balance})
        .field("speed")
        ->range.high;
  };
  CHECK(max_rate("well_balanced=true") < 1e-4);
  CHECK(max_rate("well_balanced=false") > 1e-2);
}

ON_EVERY_BACKEND("Brushes change the water or the land, and a wall keeps water out") {
  const auto pond = start(device, "shallow-water", {"cells=[50, 5]", "y=[0, 0.1]", "surface=1"});
  const Point middle{0.51, 0.05};
  const auto change = [&](const std::string& tool, const std::string& field) {
    const double before = value_at(*pond, field, middle);
    pond->use({tool, middle, 0.1});
    return value_at(*pond, field, middle) - before;
  };
  CHECK(std::abs(change("pour", "depth") - 0.125) < 1e-5);
  CHECK(std::abs(change("drain", "depth") + 0.125) < 1e-5);
  CHECK(std::abs(change("raise", "bed") - 0.125) < 1e-5);
  CHECK(std::abs(change("dig", "bed") + 0.125) < 1e-5);
  pond->use({"wall", middle, 0.15});
  pond->use({"drop", {0.1, 0.05}, 0.1});
  finish(*pond, {.position = 0.5});
  CHECK(std::abs(value_at(*pond, "depth", {0.9, 0.05}) - 1) < 1e-5);
  CHECK(value_at(*pond, "depth", {0.3, 0.05}) > 1.001);
}

ON_EVERY_BACKEND("The flood maps are those of Ritter's dam break") {
  // The depth is (2c − x/t)²/9g, so it passes 0.1 at a known speed, and behind the dam it only falls.
  const auto flood = start(device, "shallow-water",
                           {"cells=[400, 1]", "x=[-10, 10]", "surface=x < 0 ? 1 : 0", "arrival_rise=0.1"});
  finish(*flood, {.position = 1.5});
  const double c = std::sqrt(9.81);
  CHECK(std::abs(value_at(*flood, "arrival", {3.025, 0.5}) * (2 * c - std::sqrt(0.9 * 9.81)) / 3.025 - 1) <
        0.03);
  CHECK(std::isnan(value_at(*flood, "arrival", {9, 0.5})));
  CHECK(std::abs(value_at(*flood, "max_depth", {-1, 0.5}) - 1) < 1e-3);
  CHECK(std::abs(value_at(*flood, "max_depth", {3.025, 0.5}) -
                 std::pow(2 * c - 3.025 / 1.5, 2) / (9 * 9.81)) < 0.005);
}

TEST_CASE("Measured levels are plotted at the computed times") {
  const Scratch scratch;
  const std::string file = scratch.write("tank.csv", "time;level\r\n0;1,0\r\n2;2,0\r\n");
  const Snapshot result =
      run(*device_for(Backend::cpu), "shallow-water",
          {"cells=[8, 8]", "surface=1", "gauges=[[0.5, 0.5]]", "measured=" + file, "end_time=1"});
  const auto table =
      std::ranges::find(result.tables, "measured", [](const Table& each) { return each.quantity.name; });
  REQUIRE(table != result.tables.end());
  CHECK(table->columns.at(1).values.back() == 1);
  CHECK(table->columns.at(2).values.back() == 1.5);
}

}  // namespace warpglass::test
