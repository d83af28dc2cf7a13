// The limits on the frame rate, and the delay before idling.
#include "app/shell/frame_pacer.h"

#include <algorithm>
#include <utility>

namespace warpglass {

bool FramePacer::note_activity(TimePoint now) {
  active_at_ = now;
  active_in_frame_ = frames_drawn_;
  if (!std::exchange(is_idle_, false)) return false;
  rate_measured_from_ = now;
  frames_measured_ = 0;
  return true;
}

Seconds FramePacer::start_frame(TimePoint now) {
  // Drawing goes on for a while, since a tooltip appears after a moment, and antialiasing after a few frames.
  constexpr Seconds time_before_idle{1.5};
  constexpr int frames_before_idle = 10;
  ++frames_drawn_;
  ++frames_measured_;
  is_idle_ = now - active_at_ > time_before_idle && frames_drawn_ - active_in_frame_ > frames_before_idle;
  if (const Seconds measured = now - rate_measured_from_; measured > Seconds(0.5)) {
    frames_per_second_ = std::exchange(frames_measured_, 0) / measured.count();
    rate_measured_from_ = now;
  }
  if (is_idle_) frames_per_second_ = 0;
  return now - std::exchange(frame_started_, now);
}

Seconds FramePacer::delay_before_next_frame(TimePoint now, bool opengl_is_software) const {
  // The display's refresh usually sets the pace. Software drawing must leave the solver some of the CPU.
  const Seconds interval(opengl_is_software ? 1.0 / 30 : 1.0 / 240);
  return std::max<Seconds>(interval - (now - frame_started_), Seconds(0));
}

}  // namespace warpglass
