#pragma once

#include "app/engine/session/app_state.h"

namespace warpglass {

/// Turns what the window shows, frame by frame, into a timeline that does the same again. What shaped the
/// run before the take began goes at times just below zero.
class Take {
 public:
  explicit Take(const AppState& first);

  /// False, and nothing is kept, if the exhibit is of another scene.
  bool follow(const AppState& app_state, Seconds time);
  /// With a timeline as long as the take so far.
  [[nodiscard]] Scene scene() const;

  /// A scene whose still is the exhibit's picture.
  static Scene still_of(const AppState& app_state);

 private:
  using Time = std::chrono::microseconds;

  void follow_run(const AppState& app_state, Time now);
  void follow_view(const Scene& shown, Time now);
  void follow_captions(const AppState& app_state, Time now);
  void add(const Act& act, Time time);
  void change_setup(const Values& changes, Time time, bool glides);
  void note_value(const std::string& key, const Value& before, const Value& value, Time time, bool glides);
  void note_position(double position, Time time);
  void pin_position(double position, Time time, Easing easing);

  int scenes_opened_;
  Scene first_;
  Scene latest_;
  Timeline timeline_;
  int run_;
  std::map<std::string, std::size_t> captions_on_show_;  ///< By their text, their place in the take.
  std::size_t acts_taken_ = 0;
  Time last_frame_{0};
  Time last_position_{0};
  /// While the last position may still be dropped: the slopes that pass near all those dropped before it.
  std::optional<Interval> slopes_;
};

}  // namespace warpglass
