// Open sides, inflows, sources and rain: each does what it says, along either axis and at any scale.
#include <cmath>
#include <numbers>

#include "compute/base/format.h"
#include "tests/compute/fluids/cpu_agreement.h"
#include "tests/support/water.h"

namespace warpglass::test {
namespace {

bool is_near(double value, double wanted, double tolerance) {
  return std::abs(value / wanted - 1) <= tolerance;
}

bool are_near(const std::vector<float>& values, double wanted, double tolerance) {
  return std::ranges::all_of(values, [&](float value) { return is_near(value, wanted, tolerance); });
}

}  // namespace

ON_EVERY_BACKEND("A ripple between open sides dies away over an uneven bed") {
  for (const auto& [scheme, scale, altitude] :
       {std::tuple("hancock", 1.0, 0), std::tuple("minmod", 400.0, 0), std::tuple("lax-friedrichs", 1.0, 0),
        std::tuple("hancock", 0.01, 1500)}) {
    INFO(scheme << " at " << scale);
    const Snapshot sea = run(
        device, "shallow-water",
        open_all_round +
            Settings{
                is_opencl_on_cpu(device) ? "cells=[22, 22]" : "cells=[40, 40]",
                formatted("x=[0, {}]", 500 * scale), formatted("y=[0, {}]", 500 * scale),
                formatted("bed={1} + {0} * (-10 + 4 * sin(x / {0} / 37) * cos(y / {0} / 23))", scale,
                          altitude),
                formatted("surface={1} + {0} * 0.05 * exp(-((x / {0} - 250)^2 + (y / {0} - 250)^2) / 2000)",
                          scale, altitude),
                "manning=0.025", formatted("end_time={}", 300 * std::sqrt(scale)),
                formatted("scheme={}", scheme)});
    CHECK(mean_error(sea, "surface", [level = altitude](double, double) { return level; }) < 1e-4 * scale);
    CHECK(max_abs(values_of(sea, "speed")) < 1e-3 * std::sqrt(scale));
    CHECK(imbalance_of(sea) < 1e-6);
  }
}

ON_EVERY_BACKEND("A wave keeps its shape along an open side, and leaves through one") {
  for (const char* side : {"left", "top"}) {
    const Channel sea{side, 1000, 50, is_opencl_on_cpu(device) ? Size{64, 3} : Size{200, 6}};
    const std::string crest = "0.1 * exp(-((s - 200) / 50)^2)";
    const Settings wave = sea.with({"bed=-10", "surface=" + crest, "along=sqrt(0.981) * " + crest});
    if (is_opencl_on_cpu(device)) {
      // In shallower water the wave stands well clear of the depth's rounding. It ends half way out of the
      // far side.
      check_agrees_with_cpu(device, "shallow-water",
                            wave + open_all_round + Settings{"bed=-1", "end_time=240"}, "speed");
      continue;
    }
    const auto profile = [&](const Settings& more) {
      return sea.profile(run(device, "shallow-water", wave + more), "surface");
    };
    CHECK(largest_difference(profile(open_all_round + Settings{"end_time=50"}), profile({"end_time=50"})) <
          1e-3);
    CHECK(max_abs(profile(open_all_round + Settings{"end_time=115"})) < 1e-3);
  }
}

ON_EVERY_BACKEND("A river leaves an open side at its normal depth") {
  struct River {
    std::string side, scheme;
    double discharge, slope, length;
  };
  for (const auto& [side, scheme, discharge, slope, length] :
       {River{"left", "hancock", 2, 1e-3, 2000}, River{"top", "minmod", 2, 1e-3, 2000},
        River{"bottom", "hancock", 0.01, 4e-3, 20}, River{"right", "hancock", 15, 1e-4, 100'000}}) {
    INFO(side);
    const double depth = std::pow(discharge * 0.03 / std::sqrt(slope), 0.6);
    const Channel river{side, length, length / 25, {is_opencl_on_cpu(device) ? 20 : 50, 2}};
    const Settings flowing{formatted("bed={} * ({} - s)", slope, length),
                           "manning=0.03",
                           "upstream=inflow",
                           "downstream=open",
                           formatted("inflow={}", discharge),
                           "scheme=" + scheme,
                           formatted("end_time={}", 6 * length * depth / discharge)};
    for (const Settings& start :
         {Settings{formatted("surface=bed + {}", depth), formatted("along={}", discharge / depth)},
          Settings{"surface=-9"}, Settings{formatted("surface=bed + {}", depth / 3)}}) {
      INFO(start.front());
      if (is_opencl_on_cpu(device)) {
        // By then, water that started on a dry bed has had time to reach the far end.
        const Settings shorter{formatted("end_time={}", 1.5 * length * depth / discharge)};
        check_agrees_with_cpu(device, "shallow-water", river.with(flowing + start + shorter), "depth");
        continue;
      }
      const Snapshot result = run(device, "shallow-water", river.with(flowing + start));
      CHECK(are_near(values_of(result, "depth"), depth, 0.01));
      CHECK(imbalance_of(result) < 1e-5);
    }
  }
}

ON_EVERY_BACKEND("A river that starts in motion also comes in by an open side, and a film does not") {
  const Channel river{"bottom", 2000, 40, {50, 2}};
  const Settings slope{"bed=0.001 * (2000 - s)", "manning=0.03", "upstream=open", "downstream=open",
                       "end_time=4000"};
  CHECK(are_near(values_of(run(device, "shallow-water",
                               river.with(slope + Settings{"surface=bed + 1.4686", "along=1.3619"})),
                           "depth"),
                 1.469, 0.01));
  CHECK(scalar_of(run(device, "shallow-water", river.with(slope + Settings{"surface=bed + 0.1"})),
                  "volume_in") == 0);
}

ON_EVERY_BACKEND("On a flat bed, water falls freely off an open side") {
  const Channel flume{"right", 100, 2, {100, 1}};
  const Settings overfall = flume.with(
      {"surface=-1", "manning=0.03", "upstream=inflow", "inflow=1", "downstream=open", "end_time=900"});
  if (is_opencl_on_cpu(device))
    return check_agrees_with_cpu(device, "shallow-water",
                                 overfall + Settings{"cells=[32, 1]", "end_time=200"}, "depth");
  const Snapshot result = run(device, "shallow-water", overfall);
  CHECK(is_near(flume.profile(result, "depth").back(), std::cbrt(1 / 9.81), 0.2));
  CHECK(imbalance_of(result) < 1e-5);
}

ON_EVERY_BACKEND("An inflow delivers its discharge in every scheme, however the cells fall on its inlet") {
  const Settings inlet{"manning=0.03", "upstream=inflow", "end_time=600"};
  for (const auto& [side, scheme] :
       {std::pair("left", "scheme=hancock"), std::pair("top", "scheme=minmod"),
        std::pair("right", "scheme=lax-friedrichs"), std::pair("bottom", "scheme=hancock")}) {
    INFO(side);
    const auto gained = [&, side = side, scheme = scheme](double length, Size cells, const Settings& more) {
      const Snapshot result = run(device, "shallow-water",
                                  Channel{side, length, 200, cells}.with(inlet + more + Settings{scheme}));
      CHECK(imbalance_of(result) < 1e-5);
      return result.table("balance")->column("gained").back();
    };
    CHECK(is_near(gained(500, is_opencl_on_cpu(device) ? Size{20, 10} : Size{50, 20},
                         {"inflow=abs(across - 100) < 20 ? 0.05 : 0"}),
                  1200, 1e-5));
    CHECK(
        is_near(gained(400, {16, 8}, {"inflow=abs(across - 100) < 10 ? 1 : 0", "surface=-1"}), 12'000, 1e-5));
    CHECK(
        is_near(gained(400, {20, 10}, {"inflow=abs(across - 100) < 10 ? 1 : 0", "surface=5"}), 12'000, 1e-5));
    CHECK(is_near(gained(400, {8, 4}, {"inflow=abs(across - 61) < 0.1 ? 1 : 0", "surface=-1"}), 120, 1e-5));
    // Two inlets, of which one opens and shuts within a few steps.
    CHECK(is_near(
        gained(400, {16, 8}, {"inflow=across < 7 ? t / 600 : (across > 190 && abs(t - 301) < 3.5 ? 2 : 0)"}),
        7 * 300 + 10 * 7 * 2, 1e-5));
    // An inlet that moves along its side.
    CHECK(is_near(gained(400, {16, 8}, {"inflow=exp(-((across - 70 - t / 10) / 10)^2)"}),
                  6000 * std::sqrt(std::numbers::pi), 1e-5));
  }
}

ON_EVERY_BACKEND("Sources deliver their discharge, on any cells") {
  const Scratch scratch;
  const std::string land = scratch.write(
      "land.asc", esri_text({20, 12}, 5, [](int x, int y) { return x == 10 && y < 7 ? -9999 : 0.1 * x; }));
  const std::string flood = scratch.write("flood.csv", "time (min),flow (l/s)\n0,0\n1,0\n1.05,4000\n1.1,0\n");
  for (const std::string& scheme : every_scheme) {
    const Snapshot result = run(
        device, "shallow-water",
        {"terrain=" + land, "surface=-1", "manning=0.03", "end_time=100", scheme, "series.flood=" + flood,
         R"(sources=[[50, 30, 12, 0.5], [56, 31, 0, "flood"], [0, 60, 8, "t < 33.3 ? 0.2 : 0"], [20, 20, 0.01, "0.001 * t"]])"});
    CHECK(is_near(scalar_of(result, "mass"), 50 + 12 + 6.66 + 5, 1e-5));
    CHECK(is_near(scalar_of(result, "volume_in"), 50 + 12 + 6.66 + 5, 1e-6));
  }
  // Each step brings less than the lake's depth can hold.
  const Snapshot lake = run(device, "shallow-water",
                            {"cells=[4, 4]", "x=[0, 40]", "y=[0, 40]", "surface=100",
                             "sources=[[20, 20, 30, 0.01]]", "end_time=500"});
  CHECK(is_near(lake.table("balance")->column("gained").back(), 5, 0.005));
}

ON_EVERY_BACKEND("Rain delivers its formula's volume, and none falls on a wall") {
  const Settings hill{"cells=[20, 10]", "x=[0, 200]",   "y=[0, 100]",  "bed=0.1 * x",
                      "surface=-1",     "manning=0.05", "end_time=360"};
  // In m³, for each mm/h on each m² for a second.
  constexpr double unit = 1 / 3.6e6;
  for (const auto& [rain, volume, tolerance] :
       {std::tuple("30", 30 * 2e4 * 360.0, 1e-5), std::tuple("bed > 10 ? 30 : 0", 30 * 1e4 * 360.0, 1e-5),
        std::tuple("abs(t - 200) < 2.5 ? 900 : 0", 900 * 2e4 * 5.0, 1e-5),
        std::tuple("x / 10 * (t < 100)", 10 * 2e4 * 100.0, 1e-5),
        std::tuple("y < 30 ? t : (t > 111 ? 7 : 0)", 6e3 * 64'800 + 14e3 * 7 * 249, 1e-5),
        std::tuple("50 * exp(-((x - 60 - t / 5) / 15)^2)", 50 * 1500 * std::sqrt(std::numbers::pi) * 360,
                   1e-5)}) {
    for (const std::string& scheme : second_order_schemes) {
      INFO(rain << ", " << scheme);
      const Snapshot result =
          run(device, "shallow-water", hill + Settings{formatted("rain={}", rain), scheme});
      CHECK(is_near(scalar_of(result, "mass"), volume * unit, tolerance));
      CHECK(imbalance_of(result) < 1e-5);
    }
  }
  const auto storm = start(device, "shallow-water", hill + Settings{"rain=30", "right=open", "left=open"});
  finish(*storm, {.position = 100});
  storm->use({"wall", {100, 50}, 40});
  storm->use({"pour", {30, 50}, 10});
  finish(*storm, {.position = 300});
  CHECK(imbalance_of(storm->snapshot({})) < 1e-5);
}

ON_EVERY_BACKEND("A section measures the discharge across it, at any angle") {
  const Snapshot river = run(
      device, "shallow-water",
      {"cells=[50, 9]", "x=[0, 2000]", "y=[0, 360]", "bed=0.001 * (2000 - x)", "surface=bed + 1.4686",
       "u=1.3619", "manning=0.03", "left=inflow", "inflow=2", "right=open", "end_time=500",
       R"(sections=[[1000, -50, 1000, 900, "Bridge"], [1700, 360, 300, 0], [2000, 0, 2000, 120], [100, 200, 900, 200]])"});
  const Table& table = *river.table("discharge");
  CHECK(is_near(table.column("section_1").back(), 720, 1e-3));
  CHECK(is_near(table.column("section_2").back(), -720, 1e-3));
  CHECK(is_near(table.column("section_3").back(), 240, 1e-3));
  CHECK(std::abs(table.column("section_4").back()) < 1e-3);
  CHECK(table.columns[1].quantity.label == "Bridge");
}

TEST_CASE("Bad rain, friction, inflows, sources and sections are refused with their key") {
  const auto complaint = [](const Settings& settings) {
    return refusal(
        [&] { start(*device_for(Backend::cpu), "shallow-water", Settings{"cells=[4, 4]"} + settings); });
  };
  CHECK_MENTIONS(complaint({"rain=x - 0.5"}),
                 "rain: it is -0.375 at x = 0.125, y = 0.125, but must be from 0");
  CHECK_MENTIONS(complaint({"rain=0.5 - t"}), "rain: at t = 0.5");
  CHECK_MENTIONS(complaint({"rain=-1"}), "from 0 to");
  CHECK_MENTIONS(complaint({"manning=0.01 * t"}), "manning: it is a formula of x, y and bed");
  CHECK_MENTIONS(complaint({"manning=log(x - 0.5)"}), "manning: it is nan");
  CHECK_MENTIONS(complaint({"left=inflow", "inflow=y - 0.5"}), "inflow: it is -0.375");
  CHECK_MENTIONS(complaint({"sources=[[0.5, 0.5, 0.1, 1], [3, 0, 1, 1]]"}),
                 "sources: row 2: the source at (3, 0) is outside");
  CHECK_MENTIONS(complaint({R"(sources=[[0.5, 0.5, 0.1, "x"]])"}), "may depend on t alone");
  CHECK_MENTIONS(complaint({"sources=[[0.5, 0.5, 0.1, -1]]"}), "not negative");
  CHECK_MENTIONS(complaint({"sections=[[2, 2, 3, 3]]"}),
                 "sections: row 1: the line has no length on the grid");
}

ON_EVERY_BACKEND("Gas between open sides settles, beside obstacles and under gravity") {
  const std::string pulse = "0.05 * exp(-((x - 0.5)^2 + (y - 0.5)^2) / 0.005)";
  const Settings box =
      open_all_round +
      Settings{is_opencl_on_cpu(device) ? "cells=[20, 20]" : "cells=[32, 32]", "end_time=12"};
  const Settings rocks{"pressure=1 + " + pulse, "obstacle=sin(x * 23) * cos(y * 17) > 0.5"};
  CHECK(max_abs(values_of(run(device, "euler", box + rocks), "mach")) < 1e-3);
  const Snapshot air =
      run(device, "euler", box + Settings{"gravity=1", "density=exp(-y)", "pressure=exp(-y) + " + pulse});
  CHECK(mean_error(air, "pressure", [](double, double y) { return std::exp(-y); }) < 0.005);
  const Snapshot block =
      run(device, "euler-3d",
          open_all_round +
              Settings{"back=open", "front=open", "cells=[10, 10, 10]", "gravity=1", "density=exp(-z)",
                       "pressure=exp(-z) + " + pulse + " * (abs(z - 0.5) < 0.1)", "end_time=12"});
  CHECK(max_abs(values_of(block, "mach")) < 0.05);
}

}  // namespace warpglass::test
