// Each frame of the scripted user counts as 20 ms, so that a take does not depend on the machine's speed.
#include "tests/support/scripted_user.h"

#include "app/scene/toml/scene_file.h"

namespace warpglass::test {

Scene reopened(const Scene& scene) { return parse_scene(scene_text(scene), "saved", {}); }

Snapshot moment(Playback& playback, double seconds, Seconds budget) {
  while (!playback.seek(seconds, {}, budget)) {
  }
  return *playback.snapshot();
}

Snapshot moment(Device& device, const Scene& scene, double seconds) {
  Playback playback(device.shared_from_this(), Schedule(scene));
  return moment(playback, seconds);
}

void ScriptedUser::until(const std::function<bool(const AppState&)>& condition) {
  REQUIRE(eventually([&] {
    const AppState& app_state = session.refresh();
    time += Seconds(0.02);
    if (take) take->follow(app_state, time);
    return !app_state.loading && condition(app_state);
  }));
}

void ScriptedUser::act(const Command& command) {
  session.apply(command);
  until([](const AppState&) { return true; });
}

void ScriptedUser::play_on() {
  const std::int64_t steps = session.app_state().snapshot->progress.steps;
  until([steps](const AppState& app_state) { return app_state.snapshot->progress.steps > steps + 5; });
}

Snapshot ScriptedUser::pause() {
  act(command::PlayOrPause{});
  int frames = 0;
  until([&frames](const AppState&) { return ++frames > 30; });
  return *session.app_state().snapshot;
}

}  // namespace warpglass::test
