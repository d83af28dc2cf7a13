// Real jobs on several devices: every back end together, one card opened twice, and devices that fail.
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "app/engine/run/experiment.h"
#include "app/scene/library.h"
#include "compute/base/format.h"
#include "tests/support/process.h"

namespace warpglass::test {
namespace {

/// The device twice, and the device with every other back end that this machine has.
std::vector<std::shared_ptr<Device>> groups_round(const Device& device) {
  std::vector<DeviceInfo> mixed{device.info()};
  for (const DeviceInfo& other : all_devices()) {
    if (std::ranges::count(mixed, other.backend, &DeviceInfo::backend) == 0) mixed.push_back(other);
  }
  std::vector groups{open_unshared_device(group_of({device.info(), device.info()}))};
  // A driver is not built with the sanitizers, which would report its own threads and memory.
  if (device.backend() == Backend::cpu && mixed.size() > 1 && !is_sanitized)
    groups.push_back(open_unshared_device(group_of(mixed)));
  return groups;
}

/// Each must give the answer of one device alone. A manual split makes sure that every device takes part.
const std::array splits{Settings{"balance=manual", "split=0.3"}, Settings{"balance=manual", "split=0"},
                        Settings{"slowdown=5"}};

/// Runs a job in each of those ways, with a rewind in the middle, and gives `check` the result.
void for_each_split(const Device& device, const std::string& scene, const Settings& job,
                    const std::function<void(const Snapshot&, bool is_one_backend)>& check) {
  for (const std::shared_ptr<Device>& group : groups_round(device)) {
    for (const Settings& split : splits) {
      INFO(group->info().id() << ", " << split.back());
      const auto simulation = start(*group, scene, job + split);
      finish(*simulation, {.position = 0.2});
      const Checkpoint early = simulation->save();
      finish(*simulation, {.position = 0.45});
      simulation->restore(early);
      finish(*simulation, {});
      const Snapshot result = simulation->snapshot(load_scene(scene, job).field_names());
      REQUIRE(result.devices.size() == group->info().members().size());
      double all = 0;
      for (const DeviceFraction& each : result.devices) all += each.fraction;
      CHECK(std::abs(all - 1) < 1e-12);
      if (split.front() == "balance=manual") CHECK(result.devices.back().fraction > 0.15);
      for (const std::string& note : result.notes) CHECK(note.find("failed") == std::string::npos);
      check(result, group->info().partners.back().backend == group->backend());
    }
  }
}

nlohmann::json summary_in(const std::string& folder) {
  return nlohmann::json::parse(bytes_of(folder + "/summary.json"));
}

}  // namespace

ON_EVERY_BACKEND("Pairs, triangles and neighbours are the same under any split", "[runner]") {
  for (const auto& [statistic, table] :
       {std::pair("angular", "correlation"), std::pair("triangles", "correlation"),
        std::pair("neighbours", "neighbours")}) {
    const Settings job{"galaxies=1500", formatted("statistic={}", statistic)};
    const Table alone = *run(device, "correlation", job).table(table);
    for_each_split(device, "correlation", job,
                   [&, name = table](const Snapshot& shared, bool /*is_one_backend*/) {
                     for (const Column& column : alone.columns) {
                       if (column.resolution == 1)
                         CHECK(shared.table(name)->column(column.quantity.name) == column.values);
                     }
                   });
  }
}

ON_EVERY_BACKEND("A product of whole numbers is exact under any split", "[runner]") {
  const auto entry = [](const char* row, const char* column, int first, int second, int third, int modulus) {
    return formatted("mod({2} * {0} + {3} * {1} + mod({0} * {1}, {4}), {5}) - {6}", row, column, first,
                     second, third, modulus, modulus / 2);
  };
  const bool is_small = is_opencl_on_cpu(device);
  const Size3 size = is_small ? Size3{400, 40, 260} : Size3{700, 1100, 500};
  const Settings job{formatted("size=[{}, {}, {}]", size.x, size.y, size.z), "pixels=2000",
                     is_small ? "memory=0.3" : "memory=2.6",
                     "a=" + entry(formatted("floor({} * y)", size.x).c_str(),
                                  formatted("floor({} * x)", size.y).c_str(), 7, 3, 11, 17),
                     "b=" + entry(formatted("floor({} * y)", size.y).c_str(),
                                  formatted("floor({} * x)", size.z).c_str(), 5, 2, 7, 13)};
  std::vector<float> exact(Size{size.z, size.x}.count());
  for (int i = 0; i < size.x; ++i) {
    for (int l = 0; l < size.y; ++l) {
      const int a = (7 * i + 3 * l + i * l % 11) % 17 - 8;
      for (int j = 0; j < size.z; ++j)
        exact[i * size.z + j] += static_cast<float>(a * ((5 * l + 2 * j + l * j % 7) % 13 - 6));
    }
  }
  // The first row's ends and its sum are those of a reference that was made in 64-bit integers.
  if (!is_small)
    CHECK(std::tuple(exact[0], exact[499], std::reduce(exact.begin(), exact.begin() + 500)) ==
          std::tuple(-33, -76, -265));
  for (const char* method : {"method=whole", "method=cleaving"})
    for_each_split(device, "matrix", job + Settings{method},
                   [&](const Snapshot& shared, bool /*is_one_backend*/) {
                     CHECK(largest_difference(values_of(shared, "c"), exact) == 0);
                   });
}

ON_EVERY_BACKEND("Every ray is shot once under any split", "[runner]") {
  for (const char* method : {"method=fast", "method=tree", "method=direct"}) {
    const Settings job{"pixels=48", "rays=16", "width=4", "kappa=0.1", "gamma=0", method};
    const std::vector<float> alone = values_of(run(device, "microlensing", job), "magnification");
    for_each_split(device, "microlensing", job, [&](const Snapshot& shared, bool is_one_backend) {
      const std::vector<float> map = values_of(shared, "magnification");
      if (is_one_backend) CHECK(map == alone);
      // Another back end rounds differently, so a ray on a pixel's very edge may land next door.
      const double rays = 16 * std::reduce(alone.begin(), alone.end(), 0.0);
      CHECK(std::abs(16 * std::reduce(map.begin(), map.end(), 0.0) - rays) < 1e-3 * rays);
    });
  }
}

ON_EVERY_BACKEND("A brute-force search finds the same under any split", "[runner]") {
  const Settings job{"function=sqrt(x + 2.5) + (y - 1)^2 + sin(3 * z) + (v + 0.3)^2",
                     "bounds=[[-3, 3], [-3, 3], [-1, 1], [-1, 1]]", "grid=12", "method=brute-force"};
  const Snapshot alone = run(device, "minimise", job);
  for_each_split(device, "minimise", job, [&](const Snapshot& shared, bool /*is_one_backend*/) {
    CHECK(shared.table("minima")->columns.front().values == alone.table("minima")->columns.front().values);
    for (const char* name : {"best_value", "evaluations", "skipped_nodes"})
      CHECK(scalar_of(shared, name) == scalar_of(alone, name));
    CHECK(scalar_of(shared, "skipped_nodes") == 12 * 12 * 12);
  });
}

TEST_CASE("The device may be repeated or be all, and the summary says who did how much") {
  const Scratch scratch;
  const auto devices_of_run = [&](const Settings& arguments) {
    const Result result = warpglass(Settings{"compute", "--out", scratch.path("out")} + arguments);
    INFO(result.err);
    REQUIRE(result.status == 0);
    return summary_in(scratch.path("out"));
  };
  const Settings twice{"--device", "cpu", "--device", "CPU"};
  const auto halves = devices_of_run(twice + Settings{"matrix", "--set", "size=[512, 64, 64]", "--set",
                                                      "balance=manual", "--set", "split=0.25"});
  CHECK(std::pair(halves["devices"][0]["fraction"], halves["devices"][1]["fraction"]) ==
        std::pair<nlohmann::json, nlohmann::json>(0.25, 0.75));
  CHECK(halves["devices"][1]["name"] == devices_of(Backend::cpu).front().name);
  CHECK(bytes_of(scratch.path("out/pieces.csv")).starts_with("name,start,end,first,units,wasted\ncpu,"));

  const auto unshared = devices_of_run(twice + Settings{"euler/sod"});
  CHECK(unshared["devices"][1]["fraction"] == 0);
  CHECK_MENTIONS(unshared["notes"].dump(), "cannot be shared");
  CHECK(devices_of_run({"--device", "all", "correlation", "--set", "galaxies=500"})["devices"].size() ==
        every_device().members().size());
}

TEST_CASE("A job outlives any one of its devices", "[faults][opencl]") {
  if (is_gpu(*device_for(Backend::opencl)))
    SKIP("the faults decide which device comes first only for OpenCL on a CPU");
  const Scratch scratch;
  // Its 1,089 blocks take more launches than a device that is lost later has in it.
  const Settings job{"compute", "matrix",          "--set", "size=[4224, 8, 4224]",
                     "--set",   "method=cleaving", "--set", "memory=0.2",
                     "--set",   "pixels=99",       "--set", "a=floor(9 * y)",
                     "--set",   "b=floor(7 * x)",  "--set", "balance=manual"};
  REQUIRE(warpglass(job + Settings{"--backend", "cpu", "--out", scratch.path("alone")}).status == 0);
  // A device that claims to be a card comes before the CPU, and so holds the results.
  for (const auto& [faults, split] :
       {std::pair("lost", "split=0.5"), std::pair("full", "split=0.5"), std::pair("lost-later", "split=0"),
        std::pair("claims-card,fast,lost-later", "split=1")}) {
    INFO(faults);
    const Result result = warpglass(job + Settings{"--set", split, "--device", "cpu", "--device", "opencl",
                                                   "--out", scratch.path(faults)},
                                    with_faults(faults));
    INFO(result.err);
    REQUIRE(result.status == 0);
    CHECK_MENTIONS(result.err, "opencl:0 failed, so the other devices do its pieces");
    CHECK(read_npy(scratch.path(faults) + "/c.npy") == read_npy(scratch.path("alone/c.npy")));
    const nlohmann::json first = summary_in(scratch.path(faults))["devices"][0];
    CHECK(first["id"] == "cpu");
    CHECK(first["fraction"] > 0);
  }
}

TEST_CASE("A comparison can name a device, or a group") {
  const auto cpu = device_for(Backend::cpu);
  const auto compare = [&](const std::string& a) {
    const Scene scene =
        load_scene("correlation", Settings{"galaxies=800", "compare.on=true", "compare.backend_a=" + a});
    Experiment experiment(cpu, *scene.type, scene.setup);
    finish(experiment, {});
    return experiment.snapshot({});
  };
  const Snapshot both = compare("cpu+cpu");
  CHECK(std::pair(both.comparison->a_device.id(), both.comparison->b_device.id()) ==
        std::pair<std::string, std::string>("cpu+cpu", "cpu"));
  CHECK(both.comparison->a.table("correlation")->column("DR") == both.table("correlation")->column("DR"));
  CHECK(compare(all_devices().back().id()).comparison->a_device == all_devices().back());
  CHECK_MENTIONS(refusal([&] { compare("Voodoo"); }), "compare.backend_a: there is no 'Voodoo'; choose from");
}

}  // namespace warpglass::test
