// Play and pause for the live run. They keep their state while the timeline or a sweep is on show.
#pragma once

#include <utility>

#include "app/engine/worker/live_run.h"
#include "app/scene/scene.h"

namespace warpglass {

class LiveControls {
 public:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] bool is_playing() const { return playing_; }
  [[nodiscard]] bool is_hidden() const { return hidden_; }

  void play() { playing_ = true; }
  void pause() { playing_ = false; }
  /// What the play button does. Returns whether the run must start again, having ended or failed.
  [[nodiscard]] bool toggle(const Scene& scene, bool at_end) {
    if (!at_end && !failed_) {
      playing_ = !playing_;
      return false;
    }
    playing_ = true;
    const bool can_go_on = !failed_ && scene.is_timed();
    if (!can_go_on || scene.view_settings().at_end != AtEnd::stop) return true;
    past_end_ = true;
    return false;
  }
  /// Makes the scene's end count again, after the user has played past it.
  void stop_at_end() { past_end_ = false; }
  void set_hidden(bool hidden) { hidden_ = hidden; }

  void note_failure() {
    failed_ = true;
    playing_ = false;
  }
  /// An edit may mend what made the run fail, so it lifts the pause that the failure caused.
  void retry_if_failed() { playing_ = playing_ || failed_; }
  /// Returns whether the run had failed.
  bool clear_failure() { return std::exchange(failed_, false); }

  /// Call once a frame. Returns whether the run has been seen `at_end` for long enough to start again.
  [[nodiscard]] bool is_time_to_repeat(const Scene& scene, bool at_end, Clock::time_point now) {
    constexpr Seconds pause_before_repeat{2};
    if (!at_end || !playing_ || hidden_) last_moved_ = now;
    return now - last_moved_ > pause_before_repeat && scene.view_settings().at_end == AtEnd::repeat;
  }

  [[nodiscard]] Pace pace_for(const Scene& scene) const {
    const ViewSettings view = scene.view_settings();
    return {.playing = playing_ && !hidden_,
            .speed = view.flat_out ? unlimited : scene.speed(),
            .end_time = view.at_end == AtEnd::go_on || past_end_
                            ? unlimited
                            : scene.type->whole_run(scene.setup).end_time,
            .fields = scene.shown_fields(),
            .rewind_bytes = 1e6 * view.rewind_megabytes};
  }

 private:
  bool playing_ = true;
  bool past_end_ = false;  ///< The user pressed play at the end, so the run goes on.
  bool failed_ = false;
  bool hidden_ = false;
  Clock::time_point last_moved_;
};

}  // namespace warpglass
