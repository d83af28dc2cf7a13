// The window's playhead on a scene's timeline, while it shows that in place of the live run.
#pragma once

#include "app/engine/worker/runner.h"

namespace warpglass {

class TimelinePreview {
 public:
  TimelinePreview(double seconds, bool playing) : seconds_(seconds), playing_(playing) {}

  /// A scene with a timeline opens on it: playing, or at the moment that its still shows.
  static std::optional<TimelinePreview> on_opening(const Scene& scene);
  /// The first moment at which the scene's video has come as far as `position`.
  static double moment_of(const Scene& scene, double position);

  [[nodiscard]] double seconds() const { return seconds_; }
  [[nodiscard]] bool playing() const { return playing_; }
  /// Whether the picture is still that of another moment.
  [[nodiscard]] bool waiting() const { return request_ && !arrived_; }

  void seek(const Scene& scene, double seconds);
  void play_or_pause(const Scene& scene);
  /// Follows the wall clock, but runs late sooner than leave the picture far behind.
  void tick(const Scene& scene, Seconds elapsed);
  /// Forgets the edits, and has that moment computed afresh. The old picture stays until then.
  void restart_at(double seconds);

  /// An edit shows in spite of its key's keyframes, until the playhead moves or it becomes one of them.
  void note_edit(const std::string& key, const Value& before);
  /// The scene as it is at the playhead.
  [[nodiscard]] Scene shown(const Scene& scene) const {
    return scene_at(without_edited_tracks(scene), seconds_);
  }
  /// The timeline with a keyframe at the playhead for each edit; or, with no edit, for the camera.
  Timeline with_keyframes(const Scene& scene);

  /// What the runner should work on next, if that has changed.
  std::optional<Runner::SeekRequest> next_request(const Scene& scene, const DeviceInfo& device);
  /// Takes the runner's answer, unless it is for a timeline that has been edited since.
  void take_result(const Runner::SeekRequest& request, const Runner::Result& result);
  /// Pauses at a moment that could not be computed. Returns false, and does nothing, if the timeline has been
  /// edited since.
  bool take_failure(const Runner::SeekRequest& request);
  /// The latest answer. Its snapshot is null until there has been one.
  [[nodiscard]] const Runner::Result& result() const { return result_; }

 private:
  [[nodiscard]] Scene without_edited_tracks(Scene scene) const;

  double seconds_;
  bool playing_;
  Values edits_;                                ///< By key, the value before the edit.
  std::optional<Runner::SeekRequest> request_;  ///< The last one that was made.
  bool arrived_ = false;
  Runner::Result result_;
};

}  // namespace warpglass
