#pragma once

#include "app/engine/worker/runner.h"

namespace warpglass {

/// The window's place on a scene's timeline, while it shows that in place of the live run.
class Preview {
 public:
  Preview(double seconds, bool playing) : seconds_(seconds), playing_(playing) {}

  /// A scene with a timeline opens on it: playing, or at the moment that its still shows.
  static std::optional<Preview> on_opening(const Scene& scene);
  /// The first moment at which the scene's video has come as far as `position`.
  static double moment_of(const Scene& scene, double position);

  [[nodiscard]] double seconds() const { return seconds_; }
  [[nodiscard]] bool playing() const { return playing_; }
  /// Whether the picture is that of another moment.
  [[nodiscard]] bool waiting() const { return asked_ && !arrived_; }

  void seek(const Scene& scene, double seconds);
  void play_or_pause(const Scene& scene);
  /// Follows the wall clock, but runs late sooner than leave the picture far behind.
  void tick(const Scene& scene, Seconds elapsed);

  /// An edit shows in spite of its key's keyframes, until the playhead moves or it becomes one of them.
  void note_edit(const std::string& key, const Value& before);
  [[nodiscard]] Scene shown(const Scene& scene) const {
    return scene_at(without_edited_tracks(scene), seconds_);
  }
  /// The timeline with a keyframe here for each edit; with no edit, for the camera.
  Timeline with_keyframes(const Scene& scene);

  /// What the runner should work on next, if that has changed.
  std::optional<Runner::Cue> next_cue(const Scene& scene, const DeviceInfo& device);
  void note_arrival(const Runner::Cue& cue);
  void note_failure();

 private:
  [[nodiscard]] Scene without_edited_tracks(Scene scene) const;

  double seconds_;
  bool playing_;
  Values edits_;  ///< By key, the value before the edit.
  std::optional<Runner::Cue> asked_;
  bool arrived_ = false;
};

}  // namespace warpglass
