// A scene's [grids] and [series], in the formulas of any simulation.
#include <cmath>

#include "app/scene/library.h"
#include "app/scene/toml/scene_file.h"
#include "compute/base/format.h"
#include "compute/formula/separation.h"
#include "compute/io/writers.h"
#include "tests/support/water.h"

namespace warpglass::test {
namespace {

const Settings space_and_time{"x", "y", "t"};

Definitions definitions_of(const Settings& files) {
  return load_scene("shallow-water", files).setup.definitions;
}

std::string npy_text(const std::string& dictionary, const std::string& data) {
  return std::string("\x93NUMPY\x01\x00\x76\x00", 10) + formatted("{:<117}\n", dictionary) + data;
}

}  // namespace

TEST_CASE("A grid is bilinear between its centres, but its classes are never blended") {
  const Scratch scratch;
  const Definitions names =
      definitions_of({"grids.land=" + scratch.write("a.asc", esri_text({3, 2}, 10,
                                                                       [](int x, int y) {
                                                                         return x == 2 && y == 1
                                                                                    ? -9999
                                                                                    : 1 + 2 * x + 10 * y;
                                                                       },
                                                                       {100, 200}))});
  const auto at = [&](const char* text, double x, double y) {
    return Formula(text, space_and_time, names)(std::array{x, y, 0.0});
  };
  CHECK(at("land", 105, 205) == 1);
  CHECK(at("land", 110, 210) == 7);
  CHECK(at("land", 100, 200) == 1);
  CHECK(at("land(x + 10, y)", 105, 205) == 3);
  CHECK(at("land == 2", 110, 205) == 0);
  CHECK(at("land == 1", 109, 209) == 1);
  CHECK(at("land", 119, 214) == 13);
  CHECK(std::isnan(at("land", 125, 215)));
  CHECK(std::isnan(at("land", 99, 205)));
  CHECK(at("max(land, 0)", 99, 205) == 0);
}

TEST_CASE("A series is linear between its rows, in its header's units, and keeps its ends") {
  const Scratch scratch;
  const std::string file = scratch.write("tide.csv", "Hours;tide_cm\r\n1;50\r\n2;150\r\n2;0\r\n3;-20,5\r\n");
  const Formula tide("tide + 0 * tide(t - 60)", space_and_time, definitions_of({"series.tide=" + file}));
  const auto at = [&](double hours) { return tide(std::array{0.0, 0.0, 3600 * hours}); };
  CHECK((at(0) == 0.5 && at(1.5) == 1 && at(2) == 0));
  CHECK(std::abs(at(9) + 0.205) < 1e-12);
}

TEST_CASE("Tables with dates share one clock, which start_time can set") {
  const Scratch scratch;
  const Settings sea{
      "cells=[8, 2]",
      "surface=0",
      "bed=-10",
      "left=level",
      "level=tide",
      "gauges=[[0.5, 0.5]]",
      "end_time=0",
      "series.tide=" + scratch.write("tide.csv", "date,level\n2025-03-01 00:00,0\n2025-03-01 10:00,10\n"),
      "series.storm=" +
          scratch.write("rain.csv", "date,rain (mm/h)\n2025-03-01 02:00,0\n2025-03-01 12:00,0\n")};
  const auto level_at_start = [&](const Settings& more) {
    const Snapshot result =
        run(*device_for(Backend::cpu), "shallow-water", sea + more + Settings{"surface=tide + storm"});
    return result.table("gauges")->column("gauge_1").front();
  };
  CHECK(level_at_start({}) == 2);
  CHECK(level_at_start({"start_time=2025-03-01 06:30"}) == 6.5);
  CHECK_MENTIONS(refusal([&] { level_at_start({"start_time=2025-04-01"}); }), "set start_time");
}

TEST_CASE("An NPY array of any plain kind is stretched over the domain, and a result can start a run") {
  const Scratch scratch;
  const auto cpu = device_for(Backend::cpu);
  const auto bed_from = [&](const std::string& file) {
    return values_of(
        run(*cpu, "shallow-water", {"cells=[3, 2]", "x=[5, 35]", "grids.g=" + file, "bed=g", "end_time=0"}),
        "bed");
  };
  const std::vector<float> rising{1, 2, 3, 4, 5, 6};
  using namespace std::string_literals;
  CHECK(
      bed_from(scratch.write("a.npy", npy_text("{'descr': '|u1', 'fortran_order': False, 'shape': (2, 3), }",
                                               "\1\2\3\4\5\6"))) == rising);
  CHECK(bed_from(scratch.write("b.npy", npy_text("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }",
                                                 "\0\1\0\4\0\2\0\5\0\3\0\6"s))) == rising);
  write_npy(
      scratch.path("c.npy"),
      *run(*cpu, "shallow-water", {"cells=[3, 2]", "bed=3 * x + 6 * y - 1", "end_time=0"}).field("bed"));
  CHECK(bed_from(scratch.path("c.npy")) == rising);
  CHECK_MENTIONS(
      refusal([&] {
        bed_from(scratch.write(
            "d.npy", npy_text("{'descr': '<f8', 'fortran_order': False, 'shape': (2, 3), }", "12345678")));
      }),
      "found 1 values, but expected 6");
  CHECK_MENTIONS(refusal([&] {
                   bed_from(scratch.write(
                       "e.npy", npy_text("{'descr': '<f4', 'fortran_order': False, 'shape': (6,), }", "")));
                 }),
                 "a grid has rows and columns");
  CHECK_MENTIONS(refusal([&] {
                   bed_from(scratch.write(
                       "f.npy", npy_text("{'descr': '|O', 'fortran_order': False, 'shape': (1, 1), }", "")));
                 }),
                 "astype(float)");
}

ON_EVERY_BACKEND("Roughness, the initial level and rain come from rasters, and a tide from a table") {
  const Scratch scratch;
  const auto raster = [&](const std::string& name, const std::function<double(int, int)>& value) {
    return formatted("grids.{}={}", name, scratch.write(name + ".asc", esri_text({20, 4}, 10, value)));
  };
  const Settings land{"cells=[20, 4]", "x=[0, 200]", "y=[0, 40]",
                      "bed=0.01 * x",  "left=level", "end_time=200"};
  const Snapshot from_files =
      run(device, "shallow-water",
          land + Settings{raster("cover", [](int x, int) { return x < 8 ? 1 : 7; }),
                          raster("lake", [](int x, int) { return x < 5 ? 0.5 : -9999; }),
                          raster("cloud", [](int, int y) { return y; }),
                          "series.tide=" + scratch.write("tide.txt", "0 0.5\n200 1.5\n"),
                          "manning=cover == 1 ? 0.02 : 0.08", "surface=lake", "rain=100 * cloud * tide",
                          "level=tide"});
  const Snapshot from_formulas =
      run(device, "shallow-water",
          land + Settings{"manning=x < 80 ? 0.02 : 0.08", "surface=x < 50 ? 0.5 : -1",
                          "rain=100 * floor(y / 10) * (0.5 + t / 200)", "level=0.5 + t / 200"});
  CHECK(largest_difference(values_of(from_files, "depth"), values_of(from_formulas, "depth")) < 1e-4);
  CHECK(largest_difference(values_of(from_files, "depth"),
                           values_of(run(device, "shallow-water",
                                         land + Settings{"manning=0.02", "surface=x < 50 ? 0.5 : -1",
                                                         "rain=100 * floor(y / 10) * (0.5 + t / 200)",
                                                         "level=0.5 + t / 200"}),
                                     "depth")) > 0.01);
}

TEST_CASE("A grid in degrees lies rightly on a terrain in degrees") {
  const Scratch scratch;
  const std::string land =
      scratch.write("land.asc", esri_text({4, 4}, 0.01, [](int, int) { return -1; }, {151, -33}));
  const std::string lake = scratch.write(
      "lake.asc", esri_text({10, 10}, 0.01, [](int x, int y) { return x + 10 * y; }, {150.97, -33.02}));
  const Snapshot result =
      run(*device_for(Backend::cpu), "shallow-water",
          {"terrain=" + land, "terrain_units=degrees", "grids.lake=" + lake, "surface=lake", "end_time=0"});
  CHECK(values_of(result, "surface").front() == 23);
  CHECK(values_of(result, "surface").back() == 56);
}

ON_EVERY_BACKEND("Other simulations read grids and series too, on the device as well") {
  const Scratch scratch;
  const std::string bowl =
      "grids.bowl=" +
      scratch.write("bowl.asc", esri_text({21, 21}, 1,
                                          [](int x, int y) { return 1 + std::abs(x - 13) + std::abs(y - 4); },
                                          {-0.5, -0.5}));
  const std::string dip = "series.dip=" + scratch.write("dip.txt", "0 5\n7 0\n20 9\n");
  const Snapshot search = run(device, "minimise",
                              {bowl, dip, "function=bowl + dip(z)", "valid=bowl != 1",
                               "bounds=[[0, 20], [0, 20], [0, 20]]", "grid=21", "method=brute-force"});
  CHECK(std::abs(scalar_of(search, "best_value") - 2) < 1e-5);
  CHECK(std::abs(search.scalar("best_point")->list()[2].number() - 7) < 1e-5);
  const Settings square{bowl, "cells=[21, 21]", "x=[-0.5, 20.5]", "y=[-0.5, 20.5]", "end_time=0"};
  CHECK(values_of(run(device, "heat", square + Settings{"initial=bowl"}), "temperature").front() == 18);
  CHECK(values_of(run(device, "euler", square + Settings{"density=bowl"}), "density").front() == 18);
}

TEST_CASE("A scene keeps its grids and series when it is saved, and names one that is at fault") {
  const Scratch scratch;
  const std::string grid =
      scratch.write("n.asc", esri_text({2, 2}, 1, [](int, int) { return 0.03; }, {50, 50}));
  const std::string series = scratch.write("rain.csv", "time (s),rain (mm)\n0,1\n9,2\n");
  const std::string file = scratch.write(
      "a.toml",
      "format = 1\nsimulation = \"shallow-water\"\n[series]\nstorm = \"rain.csv\"\n[grids]\nn = \"n.asc\"\n");
  const Scene scene = load_scene(file);
  CHECK(scene.get("grids.n") == Value(grid));
  CHECK(scene.get("series.storm") == Value(series));
  save_scene(scene, scratch.path("b.toml"));
  CHECK_MENTIONS(bytes_of(scratch.path("b.toml")), "[grids]\nn = \"n.asc\"");
  CHECK(load_scene(scratch.path("b.toml")).setup.definitions == scene.setup.definitions);

  const auto complaint = [&](const Settings& settings) {
    return refusal([&] { start(*device_for(Backend::cpu), file, settings); });
  };
  CHECK_MENTIONS(complaint({"manning=n"}),
                 "n.asc spans x 50 to 52 and y 50 to 52, which misses the simulation's");
  CHECK_MENTIONS(complaint({"manning=n", "x=[51, 53]", "y=[50, 52]"}), "A grid may have no data there");
  CHECK_MENTIONS(complaint({"rain=storm"}), "the unit 'mm'");
  CHECK_MENTIONS(complaint({"rain=storm", "series.storm=" + scratch.write("b.csv", "t,rain_mm\n0,1\n9,2\n")}),
                 "the rain since the row before");
  CHECK_MENTIONS(complaint({"gauges=" + scratch.write("c.csv", "name,x,y\nMill,n/a,0.5\nFord,0.5,0.5\n")}),
                 "c.csv:2: x should be a number");
  CHECK_MENTIONS(complaint({"rain=storm", "series.storm.columns=1, 3"}), "no such column");
  CHECK_MENTIONS(complaint({"grids.n=absent.asc", "bed=n"}), "grids.n: cannot read");
  CHECK_MENTIONS(complaint({"grids.storm=n.asc"}), "a file of that name");
  CHECK_MENTIONS(complaint({"grids.sin=n.asc"}), "already has a meaning");
  CHECK_MENTIONS(complaint({R"(gauges=[["n", 0]])"}), "the grid n needs a place here");
}

TEST_CASE("A formula that is taken apart into space and time keeps its value") {
  for (const char* text :
       {"3", "x * y", "sin(t)", "x * t + y / (1 + t)", "(x + t) * (y - t)", "-(x * t) / (y + 2)",
        "x < 0.5 ? t : 2 * y * t^2", "x < 0.5 && t > 0.3 ? y : t", "t < 0.5 ? x : 0"}) {
    INFO(text);
    const Formula formula(text, space_and_time, {});
    const std::vector<SeparatedTerm> terms = separated(formula, 2).value_or(std::vector<SeparatedTerm>{});
    for (const std::array<double, 3>& point :
         {std::array{0.2, 0.7, 0.1}, std::array{0.2, 0.1, 0.9}, std::array{0.8, 0.4, 0.6}}) {
      double sum = 0;
      for (const auto& [of_space, of_time] : terms)
        sum += of_space(std::array{point[0], point[1], 9.0}) * of_time(std::array{9.0, 9.0, point[2]});
      CHECK(std::abs(sum - formula(point)) < 1e-12);
    }
  }
  for (const char* text : {"sin(x - t)", "x < t ? 1 : 0", "1 / (x + t)"})
    CHECK(!separated(Formula(text, space_and_time, {}), 2));
}

}  // namespace warpglass::test
