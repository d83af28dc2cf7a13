#pragma once

#include "app/engine/run/checkpoints.h"

namespace warpglass {

/// How the window wants a run to proceed.
struct Pace {
  bool playing = true;
  double speed = unlimited;  ///< Position a second.
  double end_time = unlimited;
  std::vector<std::string> fields;
  double rewind_bytes = 0;  ///< The most that checkpoints may take.
  bool operator==(const Pace&) const = default;
};

/// A run kept in step with the wall clock. It knows nothing of threads.
class LiveRun {
 public:
  static constexpr Seconds slice{0.006};

  /// Throws InputError.
  LiveRun(std::shared_ptr<Device> device, const SimulationType& type, Setup setup);

  /// Takes the set-up if it differs only in live parameters, and says whether it did.
  bool update(const Setup& setup);
  void use(const ToolUse& use);
  void set_pace(const Pace& pace);

  // These two throw BlowUp, having gone back to the last good state if they could.
  /// Moves the playhead on by `elapsed`, and computes towards it for at most a slice. True if it is still
  /// behind.
  bool play(Seconds elapsed);
  /// One time step, or a hundredth of a map or a search.
  void step();
  /// For a new run that can leap: starts on that moment.
  void leap_to(double position);
  /// Goes back, or forward again, to the nearest checkpoint.
  void rewind(double position);
  [[nodiscard]] const Checkpoints& checkpoints() const { return checkpoints_; }

  /// False after a blow-up that it could not go back from.
  [[nodiscard]] bool is_sound() const { return is_sound_; }
  [[nodiscard]] bool at_end() const;
  /// The moment on show is unfinished, so play() has work to do even in a pause.
  [[nodiscard]] bool is_pending() const { return run_.progress().pending; }
  /// Whether snapshot() would differ from the last one.
  [[nodiscard]] bool has_news() const { return has_news_; }
  /// The state at the playhead: in slow motion, a blend of the steps on either side.
  std::shared_ptr<const Snapshot> snapshot();

  [[nodiscard]] double position() const { return run_.progress().position; }
  [[nodiscard]] Run& run() { return run_; }

 private:
  void advance(const Goal& goal, bool slowly);
  void keep_foothold();
  void retreat(const BlowUp& failure);

  Run run_;
  Checkpoints checkpoints_;
  Pace pace_;
  double playhead_ = 0;
  double step_length_ = unlimited;
  bool has_news_ = true;
  bool is_sound_ = true;
  /// A recent state, with nothing done to the run since. Steps repeat exactly, so any state after it can be
  /// had again.
  std::optional<Run::Saved> foothold_;
  std::chrono::steady_clock::time_point foothold_taken_;
};

}  // namespace warpglass
