// Thin water on steep and rough ground, and real terrain.
#include <cmath>
#include <random>
#include <ranges>

#include "compute/base/format.h"
#include "tests/compute/fluids/cpu_agreement.h"
#include "tests/support/rasters.h"
#include "tests/support/water.h"

namespace warpglass::test {
namespace {

const Settings flow_fields{"depth", "speed", "bed"};

double energy_of(const Snapshot& snapshot) {
  const std::vector<float> depth = values_of(snapshot, "depth");
  const std::vector<float> speed = values_of(snapshot, "speed");
  const std::vector<float> bed = values_of(snapshot, "bed");
  const double lowest = std::ranges::min(bed);
  double energy = 0;
  for (std::size_t i = 0; i < depth.size(); ++i)
    energy += depth[i] * (0.5 * speed[i] * speed[i] + 9.81 * (0.5 * depth[i] + bed[i] - lowest));
  return energy;
}

/// The fraction of the water that stands above a neighbour's surface by more than its own depth.
double perched_fraction(const Snapshot& snapshot) {
  const std::vector<float> depth = values_of(snapshot, "depth");
  const std::vector<float> bed = values_of(snapshot, "bed");
  const auto [columns, rows] = snapshot.field("depth")->size;
  double perched = 0;
  double all = 0;
  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < columns; ++x) {
      double lowest = unlimited;
      for (const auto [across, up] : {Size{x - 1, y}, Size{x + 1, y}, Size{x, y - 1}, Size{x, y + 1}}) {
        const int next = std::clamp(up, 0, rows - 1) * columns + std::clamp(across, 0, columns - 1);
        lowest = std::min(lowest, double{bed[next]} + depth[next]);
      }
      all += depth[y * columns + x];
      perched += bed[y * columns + x] > lowest ? depth[y * columns + x] : 0;
    }
  }
  return perched / all;
}

}  // namespace

ON_EVERY_BACKEND("Water does not hang on a hillside with no hollow") {
  const Scratch scratch;
  // The second has a ledge, where the slope is least.
  for (const std::vector<double>& hill :
       {std::vector<double>{12, 11, 10, 9, 8, 5, 4.5, 3, 2, 1, 0, 0, 0, 0},
        std::vector<double>{30, 26, 22, 18, 17, 12, 8, 7.5, 4, 2, 0, 0, 0, 0}}) {
    for (const auto& [scheme, along_x, scale, altitude] :
         {std::tuple("hancock", true, 1.0, 0), std::tuple("minmod", false, 1.0, 0),
          std::tuple("lax-friedrichs", true, 1.0, 0), std::tuple("hancock", false, 18.0, 3000)}) {
      INFO(hill.front() << ", " << scheme << " at " << scale);
      const std::string land =
          esri_text(along_x ? Size{14, 2} : Size{2, 14}, 5 * scale,
                    [&, along_x = along_x, scale = scale, altitude = altitude](int x, int y) {
                      return altitude + scale * hill[along_x ? x : y];
                    });
      const Snapshot result =
          run(device, "shallow-water",
              {"terrain=" + scratch.write("hill.asc", land), "surface=bed + 0.05", "manning=0.03",
               formatted("end_time={}", 3600 * scale), formatted("scheme={}", scheme)});
      std::vector<float> depths =
          Channel{along_x ? "left" : "bottom", 0, 0, {14, 2}}.profile(result, "depth");
      depths.resize(10);
      CHECK(max_abs(depths) < 0.005);
      CHECK(max_abs(values_of(result, "speed")) < 0.1);
    }
  }
}

ON_EVERY_BACKEND("Rain runs off a plane as deep as the kinematic wave, at any step") {
  for (const auto& [side, spacing, slope, method] :
       {std::tuple("left", 30, 0.1, "scheme=hancock"), std::tuple("top", 30, 0.1, "scheme=minmod"),
        std::tuple("bottom", 90, 0.4, "scheme=hancock"), std::tuple("right", 10, 0.01, "scheme=hancock"),
        std::tuple("left", 30, 0.1, "cfl=0.1"), std::tuple("bottom", 30, 0.1, "scheme=lax-friedrichs")}) {
    INFO(side << ", " << method);
    const Channel plane{side, 50.0 * spacing, 2.0 * spacing, {50, 2}};
    const Snapshot result =
        run(device, "shallow-water",
            plane.with({formatted("bed={} * ({} - s)", slope, plane.length), "surface=-1", "manning=0.05",
                        "rain=20", "downstream=open", "end_time=12000", method}));
    const std::vector<float> depths = plane.profile(result, "depth");
    for (const int cell : {25, 45})
      CHECK(std::abs(depths[cell] /
                         std::pow(20 / 3.6e6 * (cell + 0.5) * spacing * 0.05 / std::sqrt(slope), 0.6) -
                     1) < 0.01);
    CHECK(imbalance_of(result) < 1e-5);
  }
}

ON_EVERY_BACKEND("A thin film of rain moves on a vast catchment, beside a deep sea too") {
  const double speed = std::pow(2 / 3.6e6 * 3000, 2.0 / 3) * std::sqrt(0.02) / 0.03;
  for (const auto& [side, bed] :
       {std::pair("left", "bed=0.02 * s"), std::pair("bottom", "bed=s < 10000 ? -4000 : 0.02 * s")}) {
    const Channel land{side, 1e5, 1e5, {20, 20}};
    const Snapshot result = run(device, "shallow-water",
                                land.with({bed, "surface=-1", "manning=0.03", "rain=2", "end_time=3000"}));
    CHECK(std::abs(land.profile(result, land.runs_along_x() ? "u" : "v")[10] / -speed - 1) < 0.05);
  }
}

ON_EVERY_BACKEND(
    "On rough random beds, mass is kept, no depth is negative, and undriven energy never grows") {
  const Scratch scratch;
  // The first 18 beds already take in every scheme.
  for (int seed = 0; seed < (is_opencl_on_cpu(device) ? 18 : 36); ++seed) {
    std::mt19937 generator(seed);
    const auto uniform = [&] { return static_cast<double>(generator()) / 4294967296.0; };
    const double roughness = std::pow(10, 3 * uniform() - 2);
    const double tilt = uniform() < 0.5 ? 0 : 2 * roughness * uniform();
    const double depth = roughness * std::pow(10, 3 * uniform() - 1.5);
    const double spacing = std::pow(10, 2 * uniform());
    const Size cells{14, 11};
    const std::string land = esri_text(cells, spacing, [&](int x, int y) {
      const double height = roughness * uniform() + tilt * (x + 0.4 * y);
      return seed % 5 == 0 ? roughness * std::round(height / roughness) : height;
    });
    const std::string puddles =
        esri_text(cells, spacing, [&](int, int) { return uniform() < 0.3 ? 3 * depth * uniform() : 0; });
    const std::array surfaces{formatted("bed + {}", depth), std::string("bed + puddles"),
                              formatted("x > {} ? {} : -1", 8 * spacing, depth + roughness + 18 * tilt)};
    INFO("seed " << seed);
    const auto flood =
        start(device, "shallow-water",
              {"terrain=" + scratch.write("land.asc", land),
               "grids.puddles=" + scratch.write("puddles.asc", puddles), "surface=" + surfaces.at(seed % 3),
               seed % 2 == 0 ? "manning=0.03" : "manning=0", every_scheme.at(seed / 6 % 4 % 3)});
    const Snapshot first = flood->snapshot(flow_fields);
    double latest = energy_of(first);
    for (const int steps : {1, 2, 4, 8, 25, 50, 100, 200, 400}) {
      INFO("step " << steps);
      finish(*flood, {.steps = steps});
      const Snapshot now = flood->snapshot(flow_fields);
      CHECK(std::abs(scalar_of(now, "mass") / scalar_of(first, "mass") - 1) < 1e-6);
      CHECK(std::ranges::min(values_of(now, "depth")) >= 0);
      CHECK(energy_of(now) <= latest * (1 + 1e-6));
      latest = energy_of(now);
    }
  }
}

ON_EVERY_BACKEND("A long wave crosses a rough sea bed on time") {
  const Snapshot sea = run(device, "shallow-water",
                           {"cells=[400, 1]", "x=[0, 400]", "bed=-1 + 0.3 * sin(x^2)",
                            "surface=0.001 * exp(-(x / 25)^2)", "gauges=[[300.5, 0.5]]", "end_time=115"});
  double crossing = 0;
  for (const float bed : values_of(sea, "bed") | std::views::take(300))
    crossing += 1 / std::sqrt(-9.81 * bed);
  CHECK(std::abs(sea.table("gauge_peaks")->column("time").front() / crossing - 1) < 0.08);
}

ON_EVERY_BACKEND("A film drains from the steep catchment into its hollows") {
  const Settings film{"terrain=" + shared_file("inputs/floods/steep-catchment.asc"), "surface=bed + 0.02",
                      "manning=0.03", "end_time=3600"};
  if (is_opencl_on_cpu(device))
    return check_agrees_with_cpu(device, "shallow-water", film + Settings{"end_time=120"}, "depth");
  const Snapshot result = run(device, "shallow-water", film);
  CHECK(perched_fraction(result) < 0.03);
  CHECK(std::abs(scalar_of(result, "mass") / (0.02 * 670 * 530) - 1) < 1e-5);
  CHECK(max_abs(values_of(result, "max_speed")) < 4);
}

ON_EVERY_BACKEND("The north-west Pacific keeps its level for two days") {
  require_gdal();
  for (const char* centre : {"(x - 2.2e6)^2 + (y - 1.5e6)^2", "(x - 4.6e6)^2 + (y - 2e5)^2"}) {
    const Settings hump =
        open_all_round + Settings{"terrain=" + shared_file("inputs/floods/north-west-pacific.tif"),
                                  formatted("surface=0.5 * exp(-({}) / 3e5^2)", centre), "end_time=172800"};
    if (is_opencl_on_cpu(device)) {
      check_agrees_with_cpu(device, "shallow-water", hump + Settings{"end_time=10000"}, "speed");
      continue;
    }
    const Snapshot result = run(device, "shallow-water", hump);
    const Interval sea = result.field("surface")->range;
    CHECK(std::max(-sea.low, sea.high) < 0.1);
  }
}

ON_EVERY_BACKEND("The Merewether flood reaches its surveyed marks") {
  require_gdal();
  const std::string gauges =
      "gauges=[[382424.40, 6354478.33], [382509.71, 6354548.22], [382339.42, 6354297.84], "
      "[382354.61, 6354365.21], [382373.51, 6354387.84]]";
  const Settings flood{"terrain=" + shared_file("inputs/floods/merewether.tif"),
                       "refine=0.5",
                       "surface=-9",
                       "manning=0.03",
                       "top=open",
                       "right=open",
                       "sources=[[382265, 6354280, 10, 19.7]]",
                       "end_time=600",
                       gauges};
  if (is_opencl_on_cpu(device))
    return check_agrees_with_cpu(device, "shallow-water", flood + Settings{"refine=0.15", "end_time=150"},
                                 "max_depth");
  const Snapshot result = run(device, "shallow-water", flood);
  const std::array marks{19.98, 18.38, 23.36, 23.14, 23.01};
  double squares = 0;
  for (std::size_t i = 0; i < marks.size(); ++i)
    squares += std::pow(result.table("gauge_peaks")->column("level")[i] - marks.at(i), 2);
  CHECK(std::sqrt(squares / marks.size()) < 0.25);
  CHECK(imbalance_of(result) < 1e-5);
}

}  // namespace warpglass::test
