// A run kept in step with a timeline, for videos and for the preview in the window.
#pragma once

#include "app/engine/run/run.h"
#include "app/scene/timeline/schedule.h"

namespace warpglass {

/// The state at a moment depends on that moment alone: not on the
/// machine's speed, the frame rate, or which moments were asked for before.
class Playback {
 public:
  Playback(std::shared_ptr<Device> device, Schedule schedule)
      : device_(std::move(device)), schedule_(std::move(schedule)) {}

  /// Computes towards that moment for about `budget`, and says whether it is there. Going back starts the run
  /// again. Throws InputError for a set-up that cannot be used, and RunError if the run blows up.
  bool seek(double seconds, const std::vector<std::string>& fields, Seconds budget);

  /// The state that the last seek has reached, whether or not it has arrived.
  std::shared_ptr<const Snapshot> snapshot();

  [[nodiscard]] Run& run() { return *run_; }

 private:
  using Deadline = std::chrono::time_point<std::chrono::steady_clock, Seconds>;

  void aim_at(double seconds);
  bool catch_up(Deadline deadline);
  bool reach(double position, Deadline deadline);

  std::shared_ptr<Device> device_;
  Schedule schedule_;
  std::unique_ptr<Run> run_;
  double target_seconds_ = 0;
  double target_position_ = 0;
  double started_at_ = 0;
  double changed_at_ = 0;  ///< The moment of the last click or live change that the run has had.
};

}  // namespace warpglass
