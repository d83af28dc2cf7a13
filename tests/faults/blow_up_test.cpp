// A simulation that becomes unstable says where and why, and a live run pauses on its last good state.
#include <thread>

#include "app/engine/session/session.h"
#include "app/scene/library.h"
#include "tests/support/headless_window.h"

namespace warpglass::test {
namespace {

// Only the water about (0.7, 0.3) moves, so that is where it must go wrong.
const Settings puddle{"cells=[80, 60]", "surface=hypot(x - 0.7, y - 0.3) < 0.05 ? 1 : 0.01", "cfl=1.9"};

BlowUp failure_of(Simulation& simulation, Seconds budget) {
  try {
    finish(simulation, {.steps = 10'000, .budget = budget});
  } catch (const BlowUp& failure) {
    return failure;
  }
  FAIL("it did not blow up");
}

}  // namespace

ON_EVERY_BACKEND("A blow-up is placed and explained, however the run is sliced") {
  for (const std::string scheme : {"minmod", "lax-friedrichs"}) {
    for (const std::string kernels : {"tuned", "portable"}) {
      const Settings settings = puddle + Settings{"scheme=" + scheme, "kernels=" + kernels};
      const BlowUp failure = failure_of(*start(device, "shallow-water", settings), Seconds(1));
      CHECK_MENTIONS(failure.what(), "the depth became negative at x = ");
      CHECK_MENTIONS(failure.what(), "The CFL number 1.9 is over the stable limit of 0.5");
      CHECK(std::hypot(failure.position.x - 0.7, failure.position.y - 0.3) < 0.1);
      CHECK(std::string(failure_of(*start(device, "shallow-water", settings), Seconds(0)).what()) ==
            failure.what());
    }
  }
  CHECK_MENTIONS(failure_of(*start(device, "euler/sod", {"cfl=1.2"}), Seconds(1)).what(),
                 "became negative at x = 0.5");
}

ON_EVERY_BACKEND("A live run that blows up pauses on the very last good state, and carries on once mended",
                 "[runner]") {
  const Settings settings{"cells=[200, 4]", "end_time=100", "view.rewind_memory=0", "view.flat_out=true",
                          "cfl=1.2"};
  const auto batch = start(device, "euler/sod", settings);
  const BlowUp failure = failure_of(*batch, Seconds(1));
  const auto good = start(device, "euler/sod", settings);
  finish(*good, {.steps = batch->progress().steps - 1});
  REQUIRE(good->progress().steps > 1);

  Session session(load_scene("euler/sod", settings), device.shared_from_this());
  const AppState& app_state = session.app_state();
  REQUIRE(eventually([&] { return session.refresh().notice.has_value(); }));
  CHECK_MENTIONS(app_state.notice.value_or(Notice{}).text, failure.what());
  CHECK(app_state.failed_at == failure.position);
  CHECK(!app_state.playing);
  CHECK(values_of(*app_state.snapshot, "density") == values_of(good->snapshot({}), "density"));

  // This step fails too, and the session hears of that only after the edit.
  session.apply(command::Step{});
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  session.apply(command::Set{{{"cfl", 0.2}}});
  CHECK(eventually([&] { return session.refresh().snapshot->progress.steps > good->progress().steps + 50; }));
  CHECK(!app_state.failed_at);
  CHECK(!app_state.notice);
  CHECK(app_state.history->edits.size() == 1);
}

TEST_CASE("When A of a comparison blows up, both sides pause on a good state", "[runner]") {
  Session session(
      load_scene("euler/sod", Settings{"compare.on=true", "compare.a.cfl=1.2", "view.flat_out=true"}),
      device_for(Backend::cpu));
  REQUIRE(eventually([&] { return session.refresh().failed_at.has_value(); }));
  const AppState& app_state = session.app_state();
  CHECK_MENTIONS(app_state.notice.value_or(Notice{}).text, "in A, the solution blew up");
  CHECK(app_state.snapshot->progress.steps > 0);
  CHECK(std::isfinite(scalar_of(app_state.snapshot->comparison->a, "mass")));
}

TEST_CASE("In the window, a blow-up is marked where it happened", "[window]") {
  HeadlessWindow window("shallow-water", puddle + Settings{"view.mode=flat"});
  const Report stopped =
      window.until("a mark", [](const auto& report) { return report["controls"].contains("failure"); });
  CHECK_MENTIONS(stopped["notice"], "CFL number 1.9");
  const std::array<double, 4> mark = stopped["controls"]["failure"];
  const std::array<double, 4> pane = stopped["controls"]["pane 1"];
  const double side = std::min(pane[2], pane[3]);
  CHECK(std::abs((mark[0] + mark[2] / 2 - pane[0] - pane[2] / 2) / side - 0.2) < 0.1);
  CHECK(std::abs((mark[1] + mark[3] / 2 - pane[1] - pane[3] / 2) / side - 0.2) < 0.1);
}

}  // namespace warpglass::test
