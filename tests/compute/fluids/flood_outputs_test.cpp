// What a flood modeller reads off a run, and the dry tiles that must not change it.
#include <cmath>
#include <numeric>

#include "app/scene/library.h"
#include "compute/base/format.h"
#include "compute/numerics/time_series.h"
#include "compute/simulations/fluids/shallow_water/shallow_water.h"
#include "tests/support/water.h"

namespace warpglass::test {

using namespace shallow_water;

namespace {

std::ptrdiff_t count_finite(const std::vector<float>& values) {
  return std::ranges::count_if(values, [](float value) { return std::isfinite(value); });
}

void check_same_bits(const Snapshot& a, const Snapshot& b) {
  for (const std::string& field : shallow_water::simulation_type().field_names()) {
    INFO(field);
    const std::vector<float> ours = values_of(a, field);
    const std::vector<float> theirs = values_of(b, field);
    CHECK(std::ranges::equal(std::as_bytes(std::span(ours)), std::as_bytes(std::span(theirs))));
  }
  for (const char* scalar : {"steps", "volume_in", "volume_out"})
    CHECK(scalar_of(a, scalar) == scalar_of(b, scalar));
  for (const Table& table : a.tables) {
    INFO(table.quantity.name);
    CHECK(table.columns.back().values == b.table(table.quantity.name)->columns.back().values);
  }
}

/// Water comes in every way, and most of the land stays dry for a while.
const Settings valley{"cells=[190, 101]",
                      "x=[0, 190]",
                      "y=[0, 101]",
                      "bed=0.03 * abs(y - 50) - 0.02 * x + 0.3 * sin(x / 3) * sin(y / 4)",
                      "surface=hypot(x - 120, y - 32) < 6 || hypot(x - 188, y - 80) < 5 ? 2 : -9",
                      "manning=y > 60 ? 0.05 : 0.02",
                      "left=inflow",
                      "inflow=abs(y - 50) < 4 && t > 1 ? 2 : 0",
                      "right=open",
                      "bottom=periodic",
                      "top=periodic",
                      R"(sources=[[60, 99, 3, "t < 3 ? 20 : 0"]])",
                      "gauges=[[125, 40]]",
                      "sections=[[4, 0, 9, 101]]",
                      "end_time=5"};

}  // namespace

ON_EVERY_BACKEND("Skipping dry tiles changes no bit") {
  for (const Settings& more : {Settings{}, Settings{"scheme=minmod"}, Settings{"scheme=lax-friedrichs"},
                               Settings{"rain=abs(t - 2) < 0.1 && x < 40 ? 0.01 : 0"}}) {
    INFO((more.empty() ? "hancock" : more.front()));
    const Settings settings =
        valley + more + (is_opencl_on_cpu(device) ? Settings{"cells=[48, 101]", "end_time=2.3"} : Settings{});
    const Snapshot skipping = run(device, "shallow-water", settings);
    const Snapshot whole = run(device, "shallow-water", settings + Settings{"skip_dry=false"});
    check_same_bits(skipping, whole);
    const auto skipped = [](const Snapshot& snapshot) {
      return std::ranges::count(snapshot.tiles.value_or(SkippedTiles{}).skipped, true);
    };
    CHECK(skipped(whole) == 0);
    if (more != Settings{"scheme=lax-friedrichs"}) CHECK(skipped(skipping) > 0);
  }
}

ON_EVERY_BACKEND("Tuned and portable kernels agree on a driven flood") {
  for (const std::string& scheme : second_order_schemes) {
    const Settings settings = valley + Settings{scheme, "rain=y < 30 ? 100 * t : 50", "end_time=2"} +
                              (is_opencl_on_cpu(device) ? Settings{"cells=[48, 25]"} : Settings{});
    const Snapshot tuned = run(device, "shallow-water", settings);
    const Snapshot portable = run(device, "shallow-water", settings + Settings{"kernels=portable"});
    if (device.backend() == Backend::cpu) check_same_bits(tuned, portable);
    for (const char* field : {"depth", "max_depth"})
      CHECK(largest_difference(values_of(tuned, field), values_of(portable, field)) < 1e-3);
    CHECK(imbalance_of(tuned) < 1e-5);
  }
}

ON_EVERY_BACKEND("A driven flood is the same however it is sliced, and after going back") {
  for (const Settings& more : {Settings{"rain=100 * exp(-((x - 20 * t) / 30)^2)"},
                               Settings{"scheme=minmod", "surface=x > 150 ? 0.01 * y : -9"}}) {
    const Settings settings =
        valley + more + Settings{is_opencl_on_cpu(device) ? "cells=[40, 20]" : "cells=[70, 40]"};
    const auto flood = start(device, "shallow-water", settings);
    for (int pause = 1; pause < 12; ++pause)
      finish(*flood, {.position = 0.23 * pause, .end_time = 5, .budget = Seconds(pause % 2)});
    const Checkpoint middle = flood->save();
    flood->use({"wall", {60, 95}, 12});
    finish(*flood, {.end_time = 5});
    flood->restore(middle);
    finish(*flood, {.end_time = 5});
    check_same_bits(flood->snapshot(shallow_water::simulation_type().field_names()),
                    run(device, "shallow-water", settings));
  }
}

TEST_CASE("Each scheme has its own step, unless one is given") {
  const auto cpu = device_for(Backend::cpu);
  const auto steps = [&](const Settings& more) {
    return scalar_of(run(*cpu, "shallow-water", Settings{"cells=[10, 10]", "surface=1"} + more), "steps");
  };
  CHECK(steps({}) == std::ceil(10 * std::sqrt(9.81) / 0.45));
  CHECK(steps({"scheme=minmod"}) == std::ceil(10 * std::sqrt(9.81) / 0.25));
  CHECK(steps({"scheme=minmod", "cfl=0.45"}) == steps({}));
  CHECK(load_scene("shallow-water", Settings{"scheme=minmod"}).get("cfl") == Value(0.25));
}

ON_EVERY_BACKEND("By default a tsunami arrives, and so does rain") {
  for (const auto& [side, scale] : {std::pair("left", 1.0), std::pair("top", 1e-4)}) {
    const Channel sea{side, 2e5 * scale, 8000 * scale, {100, 4}};
    const Snapshot wave = run(device, "shallow-water",
                              sea.with({formatted("bed=-3000 * {} + 0.0151 * s", scale),
                                        formatted("surface=2 * {0} * exp(-(s / {0} / 20000)^2)", scale),
                                        formatted("end_time={}", 4000 * std::sqrt(scale))}));
    CHECK(count_finite(values_of(wave, "arrival")) > 300);
    const std::vector<float> arrivals = sea.profile(wave, "arrival");
    CHECK(std::is_sorted(arrivals.begin() + 30, arrivals.begin() + 95));
    // Between 80 and 160 km, at the speed of long waves.
    const double travel =
        2 * (std::sqrt(3000 - 0.0151 * 81e3) - std::sqrt(3000 - 0.0151 * 161e3)) / 0.0151 / std::sqrt(9.81);
    CHECK(std::abs((arrivals[80] - arrivals[40]) / std::sqrt(scale) / travel - 1) < 0.1);
  }
  const Channel plane{"left", 1500, 60, {50, 2}};
  const std::vector<float> wetted =
      plane.profile(run(device, "shallow-water",
                        plane.with({"bed=0.1 * (1500 - s)", "surface=-1", "manning=0.05", "rain=20",
                                    "downstream=open", "end_time=6000"})),
                    "arrival");
  CHECK(std::isnan(wetted.front()));
  CHECK(std::abs(wetted[45] / (0.01 / (20 / 3.6e6)) - 1) < 0.02);
}

TEST_CASE("Thinned gauges keep their peaks") {
  const Snapshot result =
      run(*device_for(Backend::cpu), "shallow-water",
          {"cells=[100, 1]", "x=[0, 10]", "y=[0, 0.1]", "bed=-1", "surface=0.3 * exp(-((x - 3) / 0.3)^2)",
           "gauges=[[3.95, 0.05], [9, 0.05]]", "end_time=600"});
  const Table& gauges = *result.table("gauges");
  CHECK(gauges.rows() <= 8192);
  CHECK(scalar_of(result, "steps") > 4 * 8192);
  CHECK(std::ranges::adjacent_find(gauges.column("time"), std::greater_equal()) ==
        gauges.column("time").end());
  CHECK(std::ranges::max(gauges.column("gauge_1")) == result.table("gauge_peaks")->column("level")[0]);
  CHECK(std::ranges::max(result.table("gauge_depths")->column("gauge_2")) ==
        values_of(result, "max_depth")[90]);
  CHECK(std::abs(std::ranges::max(result.table("gauge_speeds")->column("gauge_1")) /
                     values_of(result, "max_speed")[39] -
                 1) < 1e-6);
}

TEST_CASE("A thinned series keeps every spike of every column, and its two ends") {
  for (const int length : {100, 8189, 8190, 40'001, 70'000}) {
    TimeSeries series;
    for (int i = 0; i < length; ++i)
      series.add({1.0 * i, i % 1000 == 77 ? 1.0 : 0, i % 1000 == 80 ? -1.0 : 0, 2.0 * i});
    CHECK(std::ranges::count(series.column(1), 1) == (length + 922) / 1000);
    CHECK(std::ranges::count(series.column(2), -1) == (length + 919) / 1000);
    const std::vector<double> times = series.column(0);
    CHECK(times.size() <= 8192);
    CHECK(std::ranges::adjacent_find(times, std::greater_equal()) == times.end());
    CHECK((times.front() == 0 && times.back() == length - 1 && series.column(3).back() == 2 * (length - 1)));
  }
}

ON_EVERY_BACKEND("Named gauges read the depth and the velocity, and the greatest speed is mapped") {
  const Scratch scratch;
  const Settings stream{"cells=[8, 8]", "bed=3",         "surface=3.5",    "u=0.3",           "v=-0.4",
                        "manning=0.05", "left=periodic", "right=periodic", "bottom=periodic", "top=periodic"};
  for (const std::string& gauges :
       {std::string(R"([[0.1, 0.2, "Old mill"], [0.7, 0.7]])"),
        scratch.write("sites.csv", "Station,X,Y\nOld mill,0.1,0.2\n,0.7,0.7\n")}) {
    const Snapshot result = run(device, "shallow-water", stream + Settings{"gauges=" + gauges});
    CHECK(result.table("gauge_peaks")->row_names == Settings{"Old mill", "2"});
    CHECK(result.table("gauges")->column("gauge_1").back() == 3.5);
    CHECK(result.table("gauge_depths")->column("gauge_1").back() == 0.5);
    CHECK(result.table("gauge_u")->column("gauge_2").back() == values_of(result, "u").front());
    CHECK(result.table("gauge_v")->column("gauge_2").back() == values_of(result, "v").front());
    CHECK(values_of(result, "speed").front() < 0.49);
    CHECK(std::abs(values_of(result, "max_speed").front() - 0.5) < 1e-6);
  }
}

ON_EVERY_BACKEND("A cell with no data is NaN in every field") {
  const Scratch scratch;
  const std::string land = scratch.write(
      "land.asc", esri_text({5, 3}, 2, [](int x, int y) { return x == 2 && y == 1 ? -9999 : 0; }));
  const Snapshot result = run(device, "shallow-water", {"terrain=" + land, "rain=36000", "end_time=2"});
  for (const std::string& field : shallow_water::simulation_type().field_names()) {
    INFO(field);
    CHECK(std::isnan(values_of(result, field)[7]));
    CHECK(count_finite(values_of(result, field)) == 14);
  }
  CHECK(std::abs(scalar_of(result, "mass") / (14 * 4 * 0.02) - 1) < 1e-5);
}

TEST_CASE("Coarsening and refining keep the crest of a thin levee, at any angle") {
  const Scratch scratch;
  for (const double slant : {0.0, 0.37, 1.0}) {
    for (const bool along_x : {false, true}) {
      const auto offset = [&](int x, int y) {
        return along_x ? y - std::floor(21 + slant * (x - 30) / 2) : x - std::floor(30 + slant * (y - 21));
      };
      const std::string land = scratch.write(
          "levee.asc", esri_text({64, 48}, 1, [&](int x, int y) { return offset(x, y) == 0 ? 3 : 0; }));
      const std::string sea = along_x ? formatted("y < 13 + {} * (x - 30) / 2", slant)
                                      : formatted("x < 22 + {} * (y - 21)", slant);
      for (const char* change :
           {"refine=0.25", "refine=0.3", "terrain_cells=100", "refine=2", "refine=1.3", "refine=2.5"}) {
        INFO(slant << (along_x ? " along x, " : " along y, ") << change);
        const Snapshot result =
            run(*device_for(Backend::cpu), "shallow-water",
                {"terrain=" + land, change, "surface=" + sea + " ? 2 : 0", "manning=0.1", "end_time=20"});
        CHECK(result.field("max_depth")->at(along_x ? Point{2, 46} : Point{62, 2}) == 0.0F);
        CHECK(max_abs(values_of(result, "bed")) == 3);
      }
    }
  }
}

TEST_CASE("Coarsening makes no house grow, and keeps a breach open") {
  const Scratch scratch;
  const auto bed_of = [&](const std::function<double(int, int)>& height) {
    return values_of(run(*device_for(Backend::cpu), "shallow-water",
                         {"terrain=" + scratch.write("town.asc", esri_text({96, 96}, 1, height)),
                          "refine=0.25", "end_time=0"}),
                     "bed");
  };
  // Houses of 9 m with streets of 7 m, and a mast in each crossing.
  const std::vector<float> town = bed_of([](int x, int y) {
    return (x + 1) % 16 < 9 && (y + 14) % 16 < 9 ? 3 : (x % 16 == 12 && y % 16 == 14 ? 16 : 0);
  });
  CHECK(std::abs(std::reduce(town.begin(), town.end()) / 576 - (3 * 81 + 16) / 256.0) < 1e-5);
  const std::vector<float> breached =
      bed_of([](int x, int y) { return x == 50 && (y < 40 || y >= 48) ? 3 : 0; });
  CHECK(breached[2 * 24 + 12] == 3);
  CHECK(breached[10 * 24 + 12] == 0);
}

}  // namespace warpglass::test
