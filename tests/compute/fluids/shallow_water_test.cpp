// Shallow water against exact solutions and a laboratory tank. The limits are mean absolute errors at cell
// centres, and docs/fluids.md lists them.
#include <cmath>

#include "compute/base/format.h"
#include "tests/compute/fluids/cpu_agreement.h"
#include "tests/support/support.h"

namespace warpglass::test {
namespace {

constexpr double g = 9.81;
const Settings channel{"cells=[400, 4]", "x=[0, 10]", "y=[0, 0.1]", "end_time=6"};

/// A dam at x = 5 with 0.005 behind it and `ahead` in front, at t = 6: Stoker's solution, or Ritter's if dry.
double dam_break_depth(double x, double ahead) {
  const double c = std::sqrt(g * 0.005);
  const auto velocity_at = [&](double h) { return 2 * (c - std::sqrt(g * h)); };
  Interval plateau{ahead, ahead > 0 ? 0.005 : 0};
  for (int halving = 0; halving < 60 && ahead > 0; ++halving) {
    const double h = plateau.at(0.5);
    (velocity_at(h) > (h - ahead) * std::sqrt(g * (h + ahead) / (2 * h * ahead)) ? plateau.low
                                                                                 : plateau.high) = h;
  }
  const double speed = (x - 5) / 6;
  if (ahead > 0 && speed > plateau.low * velocity_at(plateau.low) / (plateau.low - ahead)) return ahead;
  return std::pow(std::clamp((2 * c - speed) / 3, std::sqrt(g * plateau.low), c), 2) / g;
}

}  // namespace

ON_EVERY_BACKEND("Stoker's dam break, at sea level and at 1000 m") {
  for (const auto& [altitude, scheme] : {std::pair(0, "scheme=hancock"), std::pair(1000, "scheme=hancock"),
                                         std::pair(1000, "scheme=minmod")}) {
    const Snapshot result = run(
        device, "shallow-water",
        channel + Settings{scheme, formatted("bed={}", altitude), "surface=bed + (x < 5 ? 0.005 : 0.001)"});
    CHECK(scalar_of(result, "time") == 6);
    CHECK(mean_error(result, "depth", [](double x, double) { return dam_break_depth(x, 0.001); }) < 6.7e-6);
    CHECK(std::abs(scalar_of(result, "mass") / 0.003 - 1) < 1e-5);
    CHECK(values_of(result, "bed").front() == static_cast<float>(altitude));
    CHECK(std::abs(values_of(result, "surface").front() - (altitude + 0.005)) < 1e-4);
  }
}

ON_EVERY_BACKEND("Ritter's dam break onto a dry bed") {
  for (const char* scheme : {"scheme=hancock", "scheme=minmod"}) {
    const Snapshot result =
        run(device, "shallow-water", channel + Settings{scheme, "surface=x < 5 ? 0.005 : 0"});
    CHECK(mean_error(result, "depth", [](double x, double) { return dam_break_depth(x, 0); }) < 1.1e-5);
    CHECK(std::ranges::min(values_of(result, "depth")) >= 0);
    CHECK(std::abs(scalar_of(result, "mass") / 0.0025 - 1) < 1e-5);
  }
}

ON_EVERY_BACKEND("A lake with an island stays still") {
  for (const std::string scheme : {"hancock", "minmod", "lax-friedrichs"}) {
    const Snapshot result =
        run(device, "shallow-water",
            {"cells=[400, 4]", "x=[0, 25]", "y=[0, 0.25]", "bed=max(0, 0.2 - 0.05 * (x - 10)^2)",
             "surface=0.1", is_opencl_on_cpu(device) ? "end_time=2" : "end_time=10", "scheme=" + scheme});
    const std::vector<float> depth = values_of(result, "depth");
    std::vector<float> discharge = values_of(result, "speed");
    for (std::size_t i = 0; i < depth.size(); ++i) discharge[i] *= depth[i];
    CHECK(std::ranges::max(discharge) < 1e-6);
    CHECK(std::ranges::min(depth) == 0);
  }
}

ON_EVERY_BACKEND("Thacker's bowl returns after three periods") {
  for (const char* scheme : {"scheme=hancock", "scheme=minmod"}) {
    const double period = 2 * std::numbers::pi / std::sqrt(0.8 * g);
    const Settings bowl{scheme, "cells=[100, 100]", "x=[0, 4]", "y=[0, 4]",
                        formatted("end_time={}", 3 * period)};
    if (is_opencl_on_cpu(device)) {
      check_agrees_with_cpu(device, "shallow-water/thacker-bowl", bowl + Settings{"cells=[32, 32]"}, "depth");
      continue;
    }
    const Snapshot result = run(device, "shallow-water/thacker-bowl", bowl);
    CHECK(mean_error(result, "depth", [](double x, double y) {
            const double a = 0.36 / 1.64;
            const double squeeze = (1 - a * a) / std::pow(1 - a, 2);
            return std::max(0.1 * (std::sqrt(squeeze) - (std::pow(x - 2, 2) + std::pow(y - 2, 2)) * squeeze),
                            0.0);
          }) < 3.5e-4);
  }
}

ON_EVERY_BACKEND("Friction slows a uniform stream as Manning's law says") {
  const Snapshot result =
      run(device, "shallow-water",
          {"cells=[64, 3]", "x=[0, 8]", "surface=0.5", "u=3", "v=-4", "manning=0.03", "end_time=10",
           "left=periodic", "right=periodic", "bottom=periodic", "top=periodic"});
  const double speed = 1 / (1.0 / 5 + g * 0.03 * 0.03 * 10 / std::pow(0.5, 4.0 / 3));
  CHECK(mean_error(result, "u", [&](double, double) { return 0.6 * speed; }) < 1e-3);
  CHECK(mean_error(result, "v", [&](double, double) { return -0.8 * speed; }) < 1e-3);
}

ON_EVERY_BACKEND("A wave boundary sends its level down a channel, and gauges record it") {
  const Scratch scratch;
  const Settings flume{
      "cells=[2, 1000]",
      "y=[0, 50]",
      "bed=99",
      "surface=100",
      "top=wave",
      "bottom=open",
      "end_time=25",
      "wave=" + scratch.write("wave.txt", "time(s) level(m)\n0 100\n2 100.002\n4 100.002\n6 100\n"),
      "gauges=[[0.5, 30], [1, 0]]"};
  // In shallower water the wave stands well clear of the depth's rounding, and takes fewer steps.
  if (is_opencl_on_cpu(device))
    return check_agrees_with_cpu(device, "shallow-water", flume + Settings{"cells=[2, 200]", "bed=99.95"},
                                 "speed");
  const Snapshot result = run(device, "shallow-water", flume);
  const Table& gauges = *result.table("gauges");
  CHECK(gauges.rows() >= 1000);
  CHECK(gauges.column("time").front() == 0);
  CHECK(gauges.column("time").back() == 25);
  const std::vector<double>& levels = gauges.column("gauge_1");
  const auto halfway = std::ranges::find_if(levels, [](double level) { return level > 100.001; });
  REQUIRE(halfway != levels.end());
  CHECK(std::abs(gauges.column("time")[halfway - levels.begin()] - (1 + 20 / std::sqrt(g))) < 0.05);
  CHECK(std::abs(std::ranges::max(levels) - 100.002) < 4e-5);
}

ON_EVERY_BACKEND("Cells with no data are walls, and a drop adds water") {
  const Scratch scratch;
  const std::string terrain =
      scratch.write("a.asc", "ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 8\n5 -9999 5\n");
  const auto simulation =
      start(device, "shallow-water", {"terrain=" + terrain, "refine=8", "surface=x < 8 ? 6 : 0"});
  simulation->use({"drop", {4, 4}, 3});
  finish(*simulation, {.end_time = 5});
  const Snapshot result = simulation->snapshot(Settings{"bed"});
  CHECK(std::isnan(values_of(result, "bed")[12]));
  CHECK(std::abs(scalar_of(result, "mass") - (64 + 3 * std::numbers::pi)) < 0.1);
  CHECK(std::isnan(values_of(result, "depth")[12]));
  CHECK(result.field("depth")->at({20, 4}) == 0.0F);
}

ON_EVERY_BACKEND("The Monai valley run meets the tank's gauges") {
  const Settings valley_model{"terrain=" + shared_file("inputs/monai/Benchmark_2_Bathymetry.asc"),
                              "wave=" + shared_file("inputs/monai/Benchmark_2_input.txt"),
                              "left=wave",
                              "manning=0.0025",
                              "gauges=[[4.521, 1.196], [4.521, 1.696], [4.521, 2.196]]",
                              "end_time=25"};
  if (is_opencl_on_cpu(device))
    return check_agrees_with_cpu(device, "shallow-water", valley_model + Settings{"refine=0.1"}, "max_depth");
  const Snapshot result = run(device, "shallow-water", valley_model);
  const Table& gauges = *result.table("gauges");
  const std::array<Point, 3> tank{{{18.35, 0.0369}, {17.00, 0.0390}, {16.85, 0.0454}}};
  for (std::size_t i = 0; i < tank.size(); ++i) {
    const std::vector<double>& levels = gauges.columns[i + 1].values;
    const auto peak = std::ranges::max_element(levels);
    CHECK(std::abs(*peak / tank[i].y - 1) < 0.1);
    CHECK(std::abs(gauges.column("time")[peak - levels.begin()] - tank[i].x) < 0.3);
  }
}

ON_EVERY_BACKEND("Unstable water stops, and does not make more of itself") {
  CHECK_THROWS_AS(
      run(device, "shallow-water", {"cells=[20, 4]", "surface=x < 0.5 ? 1 : 0.1", "cfl=2", "end_time=0.09"}),
      RunError);
}

TEST_CASE("Bad water is refused with its key and place") {
  const auto complaint = [](const Settings& settings) {
    return refusal([&] { start(*device_for(Backend::cpu), "shallow-water", settings); });
  };
  CHECK_MENTIONS(complaint({"cells=[2, 2]", "bed=log(x - 0.5)"}), "bed: it is nan at x = 0.25, y = 0.25");
  CHECK_MENTIONS(complaint({"gauges=[[0.5, 0.5], [2, 0]]"}),
                 "gauges: row 2: the gauge at (2, 0) is outside the grid");
  CHECK_MENTIONS(complaint({"left=wave"}), "left: a wave boundary needs");
  CHECK_MENTIONS(complaint({"top=periodic"}), "bottom must be periodic too");
  const Scratch scratch;
  CHECK_MENTIONS(complaint({"wave=" + scratch.write("w.txt", "0 0\n2 1\n1 0\n")}),
                 "w.txt:3: the time goes back");
}

}  // namespace warpglass::test
