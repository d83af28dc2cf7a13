// What a timeline means: the scene at any moment, and how its run gets there.
#pragma once

#include "app/scene/scene.h"

namespace warpglass {

/// The length of the scene's video: as stated, or else long enough for its timeline and its run.
double video_seconds(const Scene& scene);
std::int64_t frame_count(const Scene& scene);

/// The scene with every track's value at that moment.
Scene scene_at(const Scene& scene, double seconds);

/// The part of a scene's video that decides what is computed. Captions are no part of it, and
/// the camera only if the simulation uses it.
class Schedule {
 public:
  explicit Schedule(const Scene& scene);

  [[nodiscard]] const SimulationType& type() const { return *scene_.type; }
  [[nodiscard]] Setup setup_at(double seconds) const { return scene_at(scene_, seconds).setup; }
  /// The set-up at `seconds`, but with the live parameters of `live_seconds`.
  [[nodiscard]] Setup setup_at(double seconds, double live_seconds) const;
  [[nodiscard]] double position_at(double seconds) const;
  /// The simulation time that the run lands on exactly, and stays at.
  [[nodiscard]] double end_time() const { return end_time_; }

  /// When the run on show began: at the last reset, or when the position last went back.
  [[nodiscard]] double started_at(double seconds) const;
  /// The first moment after `seconds` at which a click is due or a live parameter changes. Eased
  /// parameters change at a fixed rate of their own, so that the frame rate does not alter the physics.
  [[nodiscard]] double next_change_after(double seconds) const;
  [[nodiscard]] std::span<const Click> clicks_at(double seconds) const;

  /// The error, with its key, where that was set, and the moment of the video.
  [[nodiscard]] std::string explain(const InputError& error, double seconds) const;

  bool operator==(const Schedule& other) const;

 private:
  [[nodiscard]] double last_reset(double seconds) const;

  Scene scene_;  ///< With only the tracks that the run sees.
  std::vector<std::string> live_keys_;
  bool recomputes_ = false;  ///< Some track changes a key that restarts the run.
  double frames_;
  double fps_;
  double run_length_;
  double end_time_;
};

}  // namespace warpglass
