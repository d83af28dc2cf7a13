// A take: what the user does in the window, recorded as a timeline that does the same again.
#pragma once

#include "app/engine/session/app_state.h"

namespace warpglass {

/// It follows the AppState frame by frame. What was done to the run before the take began goes at times just
/// below zero.
class Take {
 public:
  explicit Take(const AppState& first);

  /// Adds a frame. Returns false, and keeps nothing, if another scene has been opened.
  bool follow(const AppState& app_state, Seconds time);
  /// The scene, with a timeline as long as the take so far.
  [[nodiscard]] Scene scene() const;

  /// A scene whose still is the picture now on show.
  static Scene still_of(const AppState& app_state);

 private:
  using Time = std::chrono::microseconds;

  void follow_run(const AppState& app_state, Time now);
  void follow_view(const Scene& shown, Time now);
  void follow_captions(const AppState& app_state, Time now);
  void add(const RunEdit& edit, Time time);
  void change_setup(const Values& changes, Time time, bool glides);
  void note_value(const std::string& key, const Value& before, const Value& value, Time time, bool glides);
  void note_position(double position, Time time);
  void pin_position(double position, Time time, Easing easing);

  int scenes_opened_;
  Scene first_;
  Scene latest_;
  Timeline timeline_;
  int run_;
  std::map<std::string, std::size_t> captions_on_show_;  ///< Each one's index in the take, by its text.
  std::size_t edits_taken_ = 0;
  Time last_frame_{0};
  Time last_position_{0};
  /// Set while the last keyframe of the position may still be dropped. A line with one of these slopes passes
  /// near all those dropped before it.
  std::optional<Interval> slopes_;
};

}  // namespace warpglass
