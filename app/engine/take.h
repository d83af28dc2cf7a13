#pragma once

#include "app/engine/exhibit.h"

namespace warpglass {

/// Turns what the window shows, frame by frame, into a timeline that does the same again. What shaped the
/// run before the take began goes at times just below zero.
class Take {
 public:
  explicit Take(const Exhibit& first);

  /// False, and nothing is kept, if the exhibit is of another scene.
  bool follow(const Exhibit& exhibit, Seconds time);
  /// With a timeline as long as the take so far.
  [[nodiscard]] Scene scene() const;

  /// A scene whose still is the exhibit's picture.
  static Scene still_of(const Exhibit& exhibit);

 private:
  using Time = std::chrono::milliseconds;

  void follow_run(const Exhibit& exhibit, Time now);
  void follow_view(const Scene& shown, Time now);
  void add(const Act& act, Time time);
  void note_value(const std::string& key, const Value& value, Time time, bool glides);
  void note_position(double position, Time time);
  void pin_position(double position, Time time, Easing easing);

  int showing_;
  bool previews_;  ///< The scene already has the timeline that is on show.
  Scene first_;
  Scene latest_;
  Timeline timeline_;
  std::shared_ptr<const History> history_;
  std::size_t acts_taken_ = 0;
  Time last_frame_{0};
  Time last_position_{0};
  /// While the last position may still be dropped: the slopes that pass near all those dropped before it.
  std::optional<Interval> slopes_;
};

}  // namespace warpglass
