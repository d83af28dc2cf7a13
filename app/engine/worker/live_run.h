// The window's run, kept in step with the wall clock. It knows nothing of threads.
#pragma once

#include "app/engine/run/checkpoints.h"

namespace warpglass {

/// How the window wants a run to proceed.
struct Pace {
  bool playing = true;
  double speed = unlimited;  ///< How far the position moves in a second of wall time.
  double end_time = unlimited;
  std::vector<std::string> fields;
  double rewind_bytes = 0;  ///< The memory that checkpoints may take.
  bool operator==(const Pace&) const = default;
};

class LiveRun {
 public:
  /// How long the worker computes before it looks at its inbox again.
  static constexpr Seconds slice{0.006};

  /// Throws InputError.
  LiveRun(std::shared_ptr<Device> device, const SimulationType& type, Setup setup);

  /// Takes the set-up if it differs only in live parameters, and says whether it did.
  bool update(const Setup& setup);
  void use(const ToolUse& use);
  void set_pace(const Pace& pace);

  // play() and step() throw BlowUp, having gone back to the last good state if they could.
  /// Moves the playhead on by `elapsed`, and computes towards it for at most a slice. True if it is still
  /// behind.
  bool play(Seconds elapsed);
  /// Takes one time step, or a hundredth of a map or a search.
  void step();
  /// Starts a new run at that moment. Only for a simulation that needs no steps to get there.
  void leap_to(double position);
  /// Goes back, or forward again, to the nearest checkpoint.
  void rewind(double position);
  [[nodiscard]] const Checkpoints& checkpoints() const { return checkpoints_; }

  /// False after a blow-up that it could not go back from.
  [[nodiscard]] bool is_valid() const { return is_valid_; }
  [[nodiscard]] bool at_end() const;
  /// The moment on show is unfinished, so play() has work to do even in a pause.
  [[nodiscard]] bool is_pending() const { return run_.progress().pending; }
  /// Whether snapshot() would differ from the last one.
  [[nodiscard]] bool has_changed() const { return has_changed_; }
  /// The state at the playhead: in slow motion, a blend of the steps on either side.
  std::shared_ptr<const Snapshot> snapshot();

  [[nodiscard]] double position() const { return run_.progress().position; }
  [[nodiscard]] Run& run() { return run_; }

 private:
  void advance(const Goal& goal, bool slowly);
  void save_recovery_point();
  void recover_from(const BlowUp& failure);

  Run run_;
  Checkpoints checkpoints_;
  Pace pace_;
  double playhead_ = 0;
  double step_length_ = unlimited;
  bool has_changed_ = true;
  bool is_valid_ = true;
  /// A recent state, with nothing done to the run since. Steps repeat exactly, so any state after it can be
  /// had again.
  std::optional<Run::Saved> recovery_point_;
  std::chrono::steady_clock::time_point recovery_point_saved_at_;
};

}  // namespace warpglass
