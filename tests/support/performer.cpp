#include "tests/support/performer.h"

#include "app/scene/scene_file.h"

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

void Performer::until(const std::function<bool(const Exhibit&)>& condition) {
  REQUIRE(eventually([&] {
    const Exhibit& exhibit = workbench.refresh();
    time += Seconds(0.02);
    if (take) take->follow(exhibit, time);
    return !exhibit.loading && condition(exhibit);
  }));
}

void Performer::act(const Command& command) {
  workbench.apply(command);
  until([](const Exhibit&) { return true; });
}

void Performer::play_on() {
  const std::int64_t steps = workbench.exhibit().snapshot->progress.steps;
  until([steps](const Exhibit& exhibit) { return exhibit.snapshot->progress.steps > steps + 5; });
}

Snapshot Performer::pause() {
  act(command::PlayOrPause{});
  int frames = 0;
  until([&frames](const Exhibit&) { return ++frames > 30; });
  return *workbench.exhibit().snapshot;
}

}  // namespace warpglass::test
