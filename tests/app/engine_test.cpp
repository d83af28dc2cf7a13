// The live run in a session: its pace, its edits, interruptions, and the modes that it gives way to.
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

/// While one lives, the CPU back end uses a single thread.
class OneCpuThread {
 public:
  OneCpuThread() { cpu::set_thread_count(1); }
  OneCpuThread(const OneCpuThread&) = delete;
  OneCpuThread& operator=(const OneCpuThread&) = delete;
  ~OneCpuThread() { cpu::set_thread_count(usual_); }

 private:
  int usual_ = cpu::thread_count();
};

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

TEST_CASE("A set-up that would take minutes gives way to the next edit, and to the end", "[runner]") {
  const OneCpuThread one_thread;
  Session session(load_scene("nbody", Settings{"count=300", "view.speed=1e-9"}), device_for(Backend::cpu));
  session.apply(command::Step{});
  REQUIRE(eventually([&] { return session.refresh().snapshot->progress.steps > 0; }));
  const auto start_vast_run = [&] {
    session.apply(command::Set{{{"count", 600'000}}});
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
  // A step can be interrupted between its rounds. With one thread, this many bodies need two.
  const OneCpuThread one_thread;
  const Scene scene = load_scene("nbody", Settings{"count=17000", "trails=0"});
  LiveRun live(cpu, *scene.type, scene.setup);
  const auto after_one_step = [&live] {
    live.step();
    CHECK(live.position() > 0);
    return live.snapshot()->table("bodies")->columns[4].values;
  };
  const Run::Saved start = live.run().save();
  const std::vector<double> undisturbed = after_one_step();
  live.run().restore(start);
  {
    const Interruptible always([] { return true; });
    CHECK_THROWS_AS(live.step(), Interrupted);
  }
  CHECK(live.is_valid());
  CHECK(live.position() == 0);
  CHECK((after_one_step() == undisturbed));
}

TEST_CASE("The timeline hides the sweep, which is kept for as long as its scene is the same") {
  Scene scene = load_scene("euler/sod", Settings{"sweep.vary=gamma=1.3,1.5"});
  Mode mode;
  mode.follow_scene(scene, {}, false);
  CHECK(mode.is_live());
  mode.follow_scene(scene, {}, true);
  const std::shared_ptr<SweepRun> first = mode.sweep();
  REQUIRE(first);

  mode.show_timeline(1, false);
  mode.follow_scene(scene, {}, true);
  CHECK(!mode.sweep());
  mode.leave_timeline();
  mode.follow_scene(scene, {}, true);
  CHECK(mode.sweep() == first);
  scene.set("theta", 2);
  mode.follow_scene(scene, {}, true);
  CHECK((mode.sweep() && mode.sweep() != first));

  scene.set("sweep.vary", "gamma=1.2:1.6:2501");
  CHECK_THROWS_AS(mode.follow_scene(scene, {}, true), InputError);
  CHECK(mode.is_live());
  mode.open(load_scene("euler/showreel"));
  CHECK(mode.timeline() != nullptr);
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
