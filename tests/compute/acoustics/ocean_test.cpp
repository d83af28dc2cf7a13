// What acoustics reads and refuses, its tools, and that its answer does not depend on how the work is
// divided.
#include <cstring>

#include "compute/device/cpu/loops.h"
#include "compute/device/launch.h"
#include "compute/simulations/acoustics/acoustics.h"
#include "compute/simulations/acoustics/beam_kernels.h"
#include "compute/simulations/acoustics/measurements.h"
#include "tests/compute/acoustics/sea.h"

namespace warpglass::test {
namespace {

const Settings shelf{"sound_speed=1500", "depth=200", "range=4000",     "source_depth=50",
                     "frequency=500",    "fan=20",    "pixels=[40, 20]"};

Snapshot opened(const Settings& settings) {
  return start(*device_for(Backend::cpu), "acoustics", settings)->snapshot({});
}
std::string objection(const Settings& settings) {
  return refusal([&] { opened(settings); });
}

/// The largest difference between the depths of two scenes' rays.
double ray_difference(const Settings& a, const Settings& b) {
  return error_quantile(opened(a).table("rays")->column("depth"), opened(b).table("rays")->column("depth"),
                        1);
}

bool has_same_bits(std::span<const float> a, std::span<const float> b) {
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size_bytes()) == 0;
}

}  // namespace

TEST_CASE("Water that is a few wavelengths deep is refused, with the reason", "[acoustics]") {
  const Settings pekeris{"sound_speed=1500", "depth=100", "range=5000", "source_depth=36", "frequency=100"};
  for (const char* bed : {"bed=fluid", "bed=rigid"}) {
    const std::string reason = objection(pekeris + Settings{bed});
    CHECK_MENTIONS(reason, "only 6.67 wavelengths deep");
    CHECK_MENTIONS(reason, "Use 300 Hz or more");
  }
  CHECK_NOTHROW(opened(pekeris + Settings{"frequency=300"}));

  // On a beach, the deep part is computed and the rest is left out.
  const Settings beach = shelf + Settings{"depth=200 - r / 15"};
  CHECK_MENTIONS(objection(beach + Settings{"receivers=[[1000, 20], [2500, 20]]"}),
                 "under 20 wavelengths deep (60 m)");
  const Snapshot result =
      run(*device_for(Backend::cpu), "acoustics", beach + Settings{"receivers=[[1000, 20], [1000, 190]]"});
  CHECK_MENTIONS(result.notes.at(0), "from 0 to 2099");
  CHECK(result.field("loss")->at({2000, 20}).value_or(NAN) < 100);
  CHECK(std::isnan(result.field("loss")->at({2200, 20}).value_or(0)));
  CHECK(std::isnan(result.field("loss")->at({1000, 150}).value_or(0)));
  CHECK(std::isnan(result.table("receivers")->column("tl_db")[1]));
}

TEST_CASE("A rough bed gets more beams, and a note if they are still too few", "[acoustics]") {
  const Settings rough = shelf + Settings{"depth=200 + 5 * sin(r / 20)", "bed=rigid"};
  CHECK(scalar_of(opened(rough), "beam_count") > 5 * scalar_of(opened(shelf), "beam_count"));
  CHECK_MENTIONS(run(*device_for(Backend::cpu), "acoustics", rough + Settings{"beams=300"}).notes.at(0),
                 "has not converged");
  CHECK(run(*device_for(Backend::cpu), "acoustics", shelf).notes.empty());
}

TEST_CASE("An ocean that makes no sense is refused by its key", "[acoustics]") {
  CHECK_MENTIONS(objection(shelf + Settings{"source_depth=201"}), "beneath the sea bed");
  CHECK_MENTIONS(objection(shelf + Settings{"source_range=4001"}), "source_range");
  CHECK_MENTIONS(objection(shelf + Settings{"sound_speed=1.5"}),
                 "sound_speed: it is 1.5 m/s at r = 0 m and z = 0 m");
  CHECK_MENTIONS(objection(shelf + Settings{"sound_speed=1500 + sqrt(100 - z)"}), "nan m/s");
  CHECK_MENTIONS(objection(shelf + Settings{"depth=-200 - r"}), "positive downwards");
  CHECK_MENTIONS(objection(shelf + Settings{"depth=200 + z"}), "'z'");
  CHECK_MENTIONS(objection(shelf + Settings{"receivers=[[5000, 10]]"}), "outside the section");
  CHECK_MENTIONS(objection(shelf + Settings{"bed=rigid", "fan=89.9", "range=1e6"}), "Narrow the fan");
}

TEST_CASE("Casts and soundings give the rays of the formulas that they sample", "[acoustics]") {
  const Scratch scratch;
  std::string in_metres = "Depth (m),Temperature (degC),Sound speed (m/s)\n";
  std::string in_feet = "c [ft/s];z [ft]\r\n";
  for (int z = 0; z <= 5000; z += 25) {
    const double speed = 1500 * (1 + 0.00737 * ((z - 1300) / 650.0 - 1 + std::exp(-(z - 1300) / 650.0)));
    in_metres += formatted("{},4,{}\n", z, speed);
    in_feet += formatted("{};{}\r\n", speed / 0.3048, -z / 0.3048);
  }
  for (const std::string& text : {in_metres, in_feet})
    CHECK(ray_difference({"fan=13"}, {"fan=13", "profiles=" + scratch.write("cast.csv", text)}) < 0.1);

  const Settings by_formula =
      shelf + Settings{"sound_speed=1500 + r / 400 + z * (0.02 - r / 1e5)", "depth=200 - r / 50"};
  const std::string casts = scratch.write(
      "casts.csv", "range_km,depth_m,speed\n0,0,1500\n0,90,NaN\n0,200,1504\n4,200,1506\n4,0,1510\n");
  const std::string bed = scratch.write("bed.csv", "Distance (km),Elevation (m)\n5,-100\n0,-200\n");
  const Settings by_file = shelf + Settings{"profiles=" + casts, "bathymetry=" + bed};
  CHECK(ray_difference(by_formula, by_file) < 0.05);
  CHECK(ray_difference(
            by_formula,
            shelf + Settings{"profiles=[[0, 1500, 0], [200, 1504, 0], [0, 1510, 4000], [200, 1506, 4000]]",
                             "bathymetry=[[0, 200], [4000, 120]]"}) < 0.05);
  const Snapshot read = opened(by_file);
  REQUIRE(read.inputs.size() == 2);
  CHECK_MENTIONS(read.inputs[0].text, "Negative values are taken to be beneath the surface");
  CHECK_MENTIONS(read.inputs[1].text, "2 casts, at ranges from 0 to 4000 m");

  const auto& take = acoustics::simulation_type().take_dropped_file;
  CHECK(take({}, casts).at("profiles") == casts);
  CHECK(take({}, bed).at("bathymetry") == bed);
}

TEST_CASE("A cast has no ripples beside a corner, and goes on beneath its end", "[acoustics]") {
  const acoustics::Cast cast(0, {{0, 1500}, {30, 1500.5}, {60, 1501}, {80, 1490}, {200, 1485}});
  for (int z = 0; z < 200; ++z) CHECK((cast.speed_at(z + 1) - cast.speed_at(z)) * (z < 60 ? 1 : -1) > 0);
  CHECK(std::abs(cast.speed_at(15) - 1500.25) < 1e-9);
  CHECK(std::abs(cast.speed_at(1200) - 1501.5) < 1e-9);
}

TEST_CASE("A cast as an instrument logs it gives the profile of its down-cast", "[acoustics]") {
  const Scratch scratch;
  const auto speed = [](double z) { return 1520 - 20 / (1 + std::exp((50 - z) / 8)); };
  const auto leg = [&](int from, int to, double error, bool is_cnv = false) {
    std::string rows;
    for (int z = from; z != to; z += from < to ? 1 : -1) {
      const std::string c = formatted("{:.2f}", speed(z) + error);
      rows += !is_cnv ? formatted("{},{}\n", z, c) : formatted("  {}  12.0  {}  0.0e+00\r\n", z, c);
    }
    return rows;
  };
  const auto read = [&](const std::string& text) {
    return opened(shelf + Settings{"profiles=" + scratch.write("cast.txt", text)});
  };
  const std::vector<double> clean =
      read("depth,speed\n" + leg(1, 200, 0)).table("profile")->column("sound_speed");
  const auto report_on = [&](const std::string& text) {
    const Snapshot found = read(text);
    CHECK(found.table("profile")->column("sound_speed") == clean);
    return found.inputs.at(0).text;
  };
  const std::string air = "0,0\n0.1,343\n";
  const std::string soak = leg(0, 10, 3) + leg(10, 1, 2);
  const std::string heave = leg(1, 80, 0) + leg(80, 83, 0.5) + leg(82, 80, 0.5) + leg(80, 200, 0);
  const std::string report = report_on("depth,speed\n" + air + soak + heave + leg(198, 0, 1) + air);
  CHECK_MENTIONS(report, "out of the water are left out: 4");
  CHECK_MENTIONS(report, "Only the down-cast is used");
  CHECK_MENTIONS(report_on("depth,speed\n" + leg(190, 199, 1) + leg(199, 0, 0)), "Only the up-cast is used");

  const std::string names =
      "* Sea-Bird SBE 9 Data File:\r\n* System UTC = Jan 01 2020 10:00:00\r\n"
      "# name 0 = depSM: Depth [salt water, m]\r\n# name 1 = t090C: Temperature [ITS-90, deg C]\r\n";
  CHECK_MENTIONS(
      report_on(names +
                "# name 2 = svCM: Sound Velocity [Chen-Millero, m/s]\r\n# name 3 = flag: 0\r\n*END*\r\n" +
                "  0.5  12.0  -9.990e-29  0.0e+00\r\n" + leg(1, 200, 0, true)),
      "sound speed from column 3");
  CHECK_MENTIONS(refusal([&] { read(names + "*END*\r\n1 12\r\n"); }), "no Sound Velocity column");
}

TEST_CASE("A duct beneath its cut-off frequency gets a note", "[acoustics]") {
  // A mixed layer 50 m deep holds no wave longer than 0.0085 × 50^1.5 m, which is that of 500 Hz.
  const Settings layer =
      shelf + Settings{"sound_speed=1500 + 0.017 * z - 0.2 * max(z - 50, 0)", "source_depth=20"};
  const std::string note = opened(layer + Settings{"frequency=300"}).notes.at(0);
  CHECK_MENTIONS(note, "traps no mode below about ");
  CHECK(std::abs(std::stod(note.substr(note.find("about ") + 6)) - 500) < 50);
  CHECK(opened(layer + Settings{"frequency=600"}).notes.empty());
  CHECK(opened(layer + Settings{"frequency=300", "source_depth=100"}).notes.empty());
}

TEST_CASE("The plot is of minus the loss, and scalars repeat the receivers for a sweep", "[acoustics]") {
  const Snapshot result = run(*device_for(Backend::cpu), "acoustics",
                              shelf + Settings{"receivers=[[1000, 20], [3000, 90], [3000, 250]]"});
  CHECK(result.table("level")->column("level_db")[9] == -result.table("transect")->column("tl_db")[9]);
  CHECK(result.table("profile")->column("depth").back() == 200);
  const std::vector<double>& losses = result.table("receivers")->column("tl_db");
  CHECK(scalar_of(result, "tl_db_2") == losses[1]);
  const double mean = (std::pow(10, -losses[0] / 10) + std::pow(10, -losses[1] / 10)) / 2;
  CHECK(std::abs(scalar_of(result, "mean_tl_db") + 10 * std::log10(mean)) < 1e-9);
}

TEST_CASE("Measurements that could be misread are refused", "[acoustics]") {
  const Scratch scratch;
  const auto with_file = [&](const std::string& key, std::string_view text) {
    return objection(shelf + Settings{key + "=" + scratch.write("a.csv", text)});
  };
  CHECK_MENTIONS(with_file("profiles", "depth,speed\n0,4921\n200,4930\n"),
                 "a.csv:2: 4921 m/s is not a speed of sound in water");
  CHECK_MENTIONS(with_file("profiles", "station,depth,speed\n1,0,1500\n1,200,1490\n2,0,1510\n2,200,1495\n"),
                 "a.csv:4: another cast");
  CHECK_MENTIONS(with_file("profiles", "range,depth,speed\n0,0,1500\n0,200,1490\n4,0,1510\n4,200,1495\n"),
                 "span only 4 m");
  CHECK_MENTIONS(with_file("profiles", "depth,speed\n0,1500\n"), "two depths");
  CHECK_MENTIONS(with_file("profiles", "depth,speed\n0,1500\n90,343\n200,1490\n"), "Mend that reading");
  CHECK_MENTIONS(
      with_file("profiles", "Depth (m),Temperature (C),Sound Velocity (m/s)\r\n0,12,\r\n200,9,\r\n"),
      "'Sound Velocity (m/s)' is empty");
  CHECK_MENTIONS(with_file("bathymetry", "range;depth\n0;NaN\n4000;\n"), "'depth' is empty");
  CHECK_MENTIONS(with_file("bathymetry", "range,depth\n0,200\n4,100\n"), "span only 4 m");
  CHECK_MENTIONS(with_file("bathymetry", "range,depth\n500000,200\n504000,100\n"), "miss the section");
}

TEST_CASE("Named formulas and grids may use the range and the depth", "[acoustics]") {
  const Scratch scratch;
  const std::string grid = scratch.write(
      "model.asc", "ncols 2\nnrows 2\nxllcenter 0\nyllcenter 0\ndx 4000\ndy 200\n1504 1514\n1500 1510\n");
  const std::string scene = scratch.write(
      "a.toml", "format = 1\nsimulation = 'acoustics'\n[formulas]\ntilt = 'r / 400 + z / 50'\n");
  const Snapshot named =
      start(*device_for(Backend::cpu), scene, shelf + Settings{"sound_speed=1500 + tilt"})->snapshot({});
  const Settings with_grid = shelf + Settings{"grids.model=" + Value(grid).literal()};
  CHECK(error_quantile(opened(with_grid + Settings{"sound_speed=model(r, z)"}).table("rays")->column("depth"),
                       named.table("rays")->column("depth"), 1) < 0.05);
  CHECK_MENTIONS(objection(with_grid + Settings{"sound_speed=model"}), "write model(a, b)");
}

TEST_CASE("A dragged source follows the cursor, and stays where rays are valid", "[acoustics]") {
  const Settings beach = shelf + Settings{"depth=200 - r / 15", "sound_speed=1500 + z / 10"};
  const auto dragged_to = [&](Point to) {
    return acoustics::simulation_type().tools.front().edit(
        {.parameters = {{"source_range", 0}},
         .snapshot = std::make_shared<const Snapshot>(opened(beach)),
         .to = to});
  };
  CHECK(dragged_to({1234.1, 77.72}) == Values{{"source_range", 1234}, {"source_depth", 77.7}});
  for (const Point to : {Point{1500, 199}, Point{3900, 100}, Point{-5, -5}}) {
    Settings moved = beach;
    for (const auto& [key, value] : dragged_to(to)) moved.push_back(key + "=" + value.literal());
    CHECK_NOTHROW(opened(moved));
  }
}

ON_EVERY_BACKEND("The loss does not depend on slicing, checkpoints or threads", "[acoustics]") {
  const Settings small{"pixels=[60, 40]", "beams=150", "source_range=30000", "receivers=[[50000, 800]]"};
  const Snapshot whole = run(device, "acoustics/seamount", small);
  const int threads = cpu::thread_count();
  cpu::set_thread_count(1);
  const auto sliced = start(device, "acoustics/seamount", small);
  finish(*sliced, {.position = 0.3});
  CHECK(sliced->progress().position < 0.31);
  const Checkpoint saved = sliced->save();
  finish(*sliced, {.position = 0.8});
  sliced->restore(saved);
  for (const double position : {0.41, 0.77, 1.0}) finish(*sliced, {.position = position});
  cpu::set_thread_count(threads);
  const Snapshot again = sliced->snapshot({});
  CHECK(has_same_bits(values_of(again, "loss"), values_of(whole, "loss")));
  CHECK(again.table("receivers")->column("tl_db") == whole.table("receivers")->column("tl_db"));
}

ON_EVERY_BACKEND("A warp that shares a line of receivers gives what one thread does", "[acoustics]") {
  constexpr int count = 9;
  std::vector<SoundRay> rays(count);
  for (int i = 0; i < count; ++i)
    rays[i] = {.z = static_cast<float>(i * 47 % 101),
               .slope = 0.1F,
               .c = 1500,
               .phase = 0.1F * static_cast<float>(i),
               .gain = {1, 0}};
  const Buffer<SoundRay> records(device, rays);
  const Buffer<float> powers(device, std::vector(count, 0.01F));
  const Buffer<float> spreads(device, std::vector<float>{0, 60, 0, 60, 0, 0, 60, 0, 0});
  const Buffer<int> caustics(device, std::vector(count, 1));
  const Buffer<ReceiverLine> lines(device, std::vector<ReceiverLine>{{0, 0, 90, 0.5F, 1, 1000, 200, 0, -1},
                                                                     {0, 90, 45, 1, 2, 1000, 200, 0, -1}});
  const auto summed_by = [&](int lanes) {
    Buffer<Phasor> pressure(device, 135);
    pressure.zero();
    launch<sum_hat_beams>(device, {2 * lanes, 1}, SoundSource{0, 1, 100, 1500, 0}, lines, 0, lanes, 0, count,
                          records, powers, spreads, caustics, 1, pressure);
    std::vector<float> parts;
    for (const Phasor sum : pressure.download()) parts.insert(parts.end(), {sum.re, sum.im});
    return parts;
  };
  CHECK(std::ranges::count(summed_by(1), 0.0F) == 0);
  CHECK(summed_by(32) == summed_by(1));
}

ON_EVERY_BACKEND("The benchmark's field carries all of the source's power", "[acoustics]") {
  const SimulationType& type = acoustics::simulation_type();
  const Benchmark::Case job = type.benchmarks.front().prepare(device.processor());
  const auto simulation = type.create(device, job.setup);
  const Snapshot before = simulation->snapshot({});
  finish(*simulation, job.goal);
  CHECK(job.is_right(before, simulation->snapshot({})));
  CHECK(!job.is_right(before, before));
}

}  // namespace warpglass::test
