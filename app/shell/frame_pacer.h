// When the next frame is due, and when to stop drawing because nothing changes.
#pragma once

#include <cstdint>

#include "app/shell/platform.h"

namespace warpglass {

/// It only keeps count: it is told the time, and draws nothing itself.
class FramePacer {
 public:
  explicit FramePacer(TimePoint now) : frame_started_(now), active_at_(now), rate_measured_from_(now) {}

  /// Something has happened that may change the picture. Returns true if that ends a time of idling.
  bool note_activity(TimePoint now);
  /// Counts a new frame, and returns the time since the last one started.
  Seconds start_frame(TimePoint now);
  [[nodiscard]] Seconds delay_before_next_frame(TimePoint now, bool opengl_is_software) const;

  /// No more frames are needed until there is some activity.
  [[nodiscard]] bool is_idle() const { return is_idle_; }
  [[nodiscard]] std::int64_t frames_drawn() const { return frames_drawn_; }
  /// Zero while idle.
  [[nodiscard]] double frames_per_second() const { return frames_per_second_; }

 private:
  TimePoint frame_started_;
  std::int64_t frames_drawn_ = 0;

  TimePoint active_at_;
  std::int64_t active_in_frame_ = 0;
  bool is_idle_ = false;

  TimePoint rate_measured_from_;
  int frames_measured_ = 0;
  double frames_per_second_ = 0;
};

}  // namespace warpglass
