#include "app/engine/session/session.h"
#include "app/scene/library.h"
#include "compute/base/interruption.h"
#include "compute/device/cpu/loops.h"
#include "tests/support/process.h"

namespace warpglass::test {
namespace {

const AppState& after(Session& session, const Command& command) {
  session.apply(command);
  REQUIRE(eventually([&] { return !session.refresh().loading; }));
  return session.app_state();
}

std::string notice_of(const AppState& app_state) { return app_state.notice.value_or(Notice{}).text; }

}  // namespace

ON_EVERY_BACKEND("A live run gives the same result as a batch run", "[runner]") {
  const Settings settings{"cells=[100, 4]", "view.speed=1", "view.at_end=stop"};
  Session session(load_scene("euler/sod", settings), device.shared_from_this());
  REQUIRE(eventually([&] { return session.refresh().at_end; }));
  CHECK(values_of(*session.app_state().snapshot, "density") ==
        values_of(run(device, "euler/sod", settings), "density"));
  session.apply(command::PlayOrPause{});
  CHECK(eventually([&] { return session.refresh().snapshot->progress.position > 0.3; }));
  session.apply(command::Set{{{"view.at_end", "repeat"}}});
  CHECK(eventually([&] { return session.refresh().snapshot->progress.position < 0.25; }));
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
  Session session(load_scene("euler/sod", Settings{"view.speed=1e-9"}), device.shared_from_this());
  for (int step = 0; step < 5; ++step) session.apply(command::Step{});
  REQUIRE(eventually([&] { return session.refresh().snapshot->progress.steps >= 5; }));
  CHECK(after(session, command::Set{{{"theta", 2}}}).snapshot->progress.steps >= 5);

  const AppState& app_state = session.app_state();
  after(session, command::Set{{{"density", "1 +"}}});
  CHECK_MENTIONS(notice_of(app_state), "density: column 4");
  CHECK(app_state.scene.get("density") == app_state.original.get("density"));
  CHECK(app_state.scene.get("theta") == Value(2));
  CHECK_MENTIONS(notice_of(after(session, command::Set{{{"cells", Value::pair(1e7, 1e7)}}})), "of memory");
  CHECK_MENTIONS(notice_of(after(session, command::Set{{{"cfl", -1}}})), "cfl: expected a value from");
  CHECK_MENTIONS(notice_of(after(session, command::Open{"/no/such.toml"})), "No such file");
  CHECK_MENTIONS(notice_of(after(session, command::Save{"/proc/sys/a.toml"})), "cannot write");
  CHECK(app_state.snapshot->progress.steps >= 5);

  CHECK(after(session, command::Set{{{"constants.right_density", 0.5}}}).snapshot->progress.steps == 0);
  CHECK(!app_state.notice);
}

TEST_CASE("A set-up that would take hours gives way to the next edit, and to the end", "[runner]") {
  Session session(load_scene("nbody", Settings{"count=300", "view.speed=1e-9"}), device_for(Backend::cpu));
  session.apply(command::Step{});
  REQUIRE(eventually([&] { return session.refresh().snapshot->progress.steps > 0; }));
  const auto start_vast_run = [&] {
    session.apply(command::Set{{{"count", 2'000'000}}});
    std::this_thread::sleep_for(Seconds(0.5));
    REQUIRE(session.refresh().loading);
  };
  start_vast_run();
  CHECK(!after(session, command::Set{{{"count", 300}}}).notice);
  CHECK(session.app_state().snapshot->progress.steps > 0);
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
  Session session(load_scene("euler/shock-bubble"), device_for(Backend::cpu));
  const Size on_cpu = session.app_state().snapshot->fields.front().size;
  const AppState& app_state = session.app_state();
  after(session, command::UseDevice{"cuda"});
  if (all_devices().front().backend == Backend::cuda) {
    CHECK(app_state.snapshot->fields.front().values->device().backend() == Backend::cuda);
    CHECK(app_state.snapshot->fields.front().size.x > on_cpu.x);
    CHECK(after(session, command::SwitchGpuAndCpu{}).device.backend == Backend::cpu);
    CHECK(after(session, command::SwitchGpuAndCpu{}).device.backend == Backend::cuda);
  } else {
    CHECK(app_state.device.backend == Backend::cpu);
    CHECK_MENTIONS(notice_of(app_state), "CUDA is not available");
  }
}

}  // namespace warpglass::test
