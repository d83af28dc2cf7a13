// Helpers for tests of sessions and timelines: a scripted user, and a video's state at any moment.
#pragma once

#include "app/engine/session/session.h"
#include "app/engine/session/take.h"
#include "tests/support/process.h"

namespace warpglass::test {

/// A small shallow-water scene with a wave in it.
inline const Settings pond{"cells=[48, 40]", "surface=1 + 0.2 * exp(-40 * (x - 0.3)^2)", "end_time=1"};

/// The scene after it has been saved as text and read back.
Scene reopened(const Scene& scene);

/// The state at that moment of the video. It is computed in slices of `budget`.
Snapshot moment(Playback& playback, double seconds, Seconds budget = Seconds(1));
Snapshot moment(Device& device, const Scene& scene, double seconds);

/// A scripted user of a session. Once a test has started `take`, it follows every frame.
class ScriptedUser {
 public:
  ScriptedUser(Device& device, const Scene& scene) : session(scene, device.shared_from_this()) {}

  /// Shows frames until nothing is loading and the condition holds.
  void until(const std::function<bool(const AppState&)>& condition);
  /// Gives the command, and waits until its result is on show.
  void act(const Command& command);
  /// Waits for a few more time steps.
  void play_on();
  /// Pauses, and gives the state that stays on show.
  Snapshot pause();

  Session session;
  std::optional<Take> take;
  Seconds time{0};
};

}  // namespace warpglass::test
