#include "app/engine/workbench.h"
#include "app/scene/library.h"
#include "compute/core/interruption.h"
#include "compute/device/cpu/loops.h"
#include "tests/support/process.h"

namespace warpglass::test {
namespace {

const Exhibit& after(Workbench& workbench, const Command& command) {
  workbench.apply(command);
  REQUIRE(eventually([&] { return !workbench.refresh().loading; }));
  return workbench.exhibit();
}

std::string notice_of(const Exhibit& exhibit) { return exhibit.notice.value_or(Notice{}).text; }

}  // namespace

ON_EVERY_BACKEND("A live run gives the same result as a batch run", "[runner]") {
  const Settings settings{"cells=[100, 4]", "view.speed=1", "view.at_end=stop"};
  Workbench workbench(load_scene("euler/sod", settings), device.shared_from_this());
  REQUIRE(eventually([&] { return workbench.refresh().at_end; }));
  CHECK(values_of(*workbench.exhibit().snapshot, "density") ==
        values_of(run(device, "euler/sod", settings), "density"));
  workbench.apply(command::PlayOrPause{});
  CHECK(eventually([&] { return workbench.refresh().snapshot->progress.position > 0.3; }));
  workbench.apply(command::Set{{{"view.at_end", "repeat"}}});
  CHECK(eventually([&] { return workbench.refresh().snapshot->progress.position < 0.25; }));
}

ON_EVERY_BACKEND("Slow motion blends the steps on either side") {
  const Scene scene = load_scene("euler/sod", Settings{"cells=[20, 1]"});
  const auto state_after = [&](int steps) {
    const auto simulation = scene.type->create(device, scene.setup);
    finish(*simulation, {.steps = steps});
    return simulation->snapshot({});
  };
  const Snapshot first = state_after(1);
  const Snapshot second = state_after(2);
  const double time = Interval{first.progress.position, second.progress.position}.at(0.25);

  LiveRun live(device.shared_from_this(), *scene.type, scene.setup);
  live.set_pace({.speed = 0.01});
  for (int frame = 0; frame < 100; ++frame) {
    for (Seconds elapsed(time); live.play(elapsed);) elapsed = {};
  }
  std::vector<float> expected = values_of(first, "density");
  const std::vector<float> later = values_of(second, "density");
  for (std::size_t i = 0; i < expected.size(); ++i) expected[i] += 0.25F * (later[i] - expected[i]);
  const auto shown = live.snapshot();
  CHECK(std::abs(shown->progress.position - time) < 1e-12);
  CHECK(largest_difference(values_of(*shown, "density"), expected) < 1e-6);
}

ON_EVERY_BACKEND("A live edit keeps the run, another restarts it, and a bad one is undone", "[runner]") {
  Workbench workbench(load_scene("euler/sod", Settings{"view.speed=1e-9"}), device.shared_from_this());
  for (int step = 0; step < 5; ++step) workbench.apply(command::Step{});
  REQUIRE(eventually([&] { return workbench.refresh().snapshot->progress.steps >= 5; }));
  CHECK(after(workbench, command::Set{{{"theta", 2}}}).snapshot->progress.steps >= 5);

  const Exhibit& exhibit = workbench.exhibit();
  after(workbench, command::Set{{{"density", "1 +"}}});
  CHECK_MENTIONS(notice_of(exhibit), "density: column 4");
  CHECK(exhibit.scene.get("density") == exhibit.original.get("density"));
  CHECK(exhibit.scene.get("theta") == Value(2));
  CHECK_MENTIONS(notice_of(after(workbench, command::Set{{{"cells", Value::pair(1e7, 1e7)}}})), "of memory");
  CHECK_MENTIONS(notice_of(after(workbench, command::Set{{{"cfl", -1}}})), "cfl: expected a value from");
  CHECK_MENTIONS(notice_of(after(workbench, command::Open{"/no/such.toml"})), "No such file");
  CHECK_MENTIONS(notice_of(after(workbench, command::Save{"/proc/sys/a.toml"})), "cannot write");
  CHECK(exhibit.snapshot->progress.steps >= 5);

  CHECK(after(workbench, command::Set{{{"constants.right_density", 0.5}}}).snapshot->progress.steps == 0);
  CHECK(!exhibit.notice);
}

TEST_CASE("A set-up that would take hours gives way to the next edit, and to the end", "[runner]") {
  Workbench workbench(load_scene("nbody", Settings{"count=300", "view.speed=1e-9"}),
                      device_for(Backend::cpu));
  workbench.apply(command::Step{});
  REQUIRE(eventually([&] { return workbench.refresh().snapshot->progress.steps > 0; }));
  const auto start_vast_run = [&] {
    workbench.apply(command::Set{{{"count", 2'000'000}}});
    std::this_thread::sleep_for(Seconds(0.5));
    REQUIRE(workbench.refresh().loading);
  };
  start_vast_run();
  CHECK(!after(workbench, command::Set{{{"count", 300}}}).notice);
  CHECK(workbench.exhibit().snapshot->progress.steps > 0);
  start_vast_run();
}

TEST_CASE("An interrupted step leaves no trace in the run") {
  const auto cpu = device_for(Backend::cpu);
  // Enough for a second round on each thread.
  const int count = static_cast<int>(17'000 * std::sqrt(cpu::thread_count()));
  const Scene scene = load_scene("nbody", Settings{"count=" + std::to_string(count), "trails=0"});
  LiveRun interrupted(cpu, *scene.type, scene.setup);
  {
    const Interruptible always([] { return true; });
    CHECK_THROWS_AS(interrupted.step(), Interrupted);
  }
  CHECK(interrupted.is_sound());
  CHECK(interrupted.position() == 0);
  LiveRun plain(cpu, *scene.type, scene.setup);
  interrupted.step();
  plain.step();
  CHECK(plain.position() > 0);
  CHECK((interrupted.snapshot()->table("bodies")->columns[4].values ==
         plain.snapshot()->table("bodies")->columns[4].values));
}

TEST_CASE("Switching back end takes that device's sizes, or says why it cannot", "[runner]") {
  Workbench workbench(load_scene("euler/shock-bubble"), device_for(Backend::cpu));
  const Size on_cpu = workbench.exhibit().snapshot->fields.front().size;
  const Exhibit& exhibit = workbench.exhibit();
  after(workbench, command::UseDevice{"cuda"});
  if (all_devices().front().backend == Backend::cuda) {
    CHECK(exhibit.snapshot->fields.front().values->device().backend() == Backend::cuda);
    CHECK(exhibit.snapshot->fields.front().size.x > on_cpu.x);
    CHECK(after(workbench, command::SwitchGpuAndCpu{}).device.backend == Backend::cpu);
    CHECK(after(workbench, command::SwitchGpuAndCpu{}).device.backend == Backend::cuda);
  } else {
    CHECK(exhibit.device.backend == Backend::cpu);
    CHECK_MENTIONS(notice_of(exhibit), "CUDA is not available");
  }
}

}  // namespace warpglass::test
