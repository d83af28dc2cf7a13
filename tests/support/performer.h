#pragma once

#include "app/engine/session/session.h"
#include "app/engine/session/take.h"
#include "tests/support/process.h"

namespace warpglass::test {

/// A small shallow-water scene with a wave in it.
inline const Settings pond{"cells=[48, 40]", "surface=1 + 0.2 * exp(-40 * (x - 0.3)^2)", "end_time=1"};

/// Saved as text, and read back.
Scene reopened(const Scene& scene);

Snapshot moment(Playback& playback, double seconds, Seconds budget = Seconds(1));
Snapshot moment(Device& device, const Scene& scene, double seconds);

/// A user at a workbench, with a take running once it has been started.
class Performer {
 public:
  Performer(Device& device, const Scene& scene) : session(scene, device.shared_from_this()) {}

  void until(const std::function<bool(const AppState&)>& condition);
  void act(const Command& command);
  void play_on();
  /// Pauses, and gives the state that stays on show.
  Snapshot pause();

  Session session;
  std::optional<Take> take;
  Seconds time{0};
};

}  // namespace warpglass::test
