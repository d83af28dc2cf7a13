// Two simulations of one scene side by side: B, which is the scene's own, and A, which keeps the pinned
// values.
#pragma once

#include "app/engine/run/measurements.h"
#include "app/engine/run/simulation_instance.h"
#include "app/engine/run/stepper.h"

namespace warpglass {

/// Each side takes its own steps. A is shown at B's time by blending two of its own; or, in a race, the two
/// get equal wall time.
class ComparisonRun {
 public:
  /// What a checkpoint holds besides B's state.
  struct Saved {
    Checkpoint a;
    Seconds lead;
  };

  /// Starts A on `device_of_a`, from the scene's `setup`, and brings it to where B is. B is shared because it
  /// runs on alone before and after the comparison. Throws InputError.
  ComparisonRun(std::shared_ptr<Device> device_of_a, std::shared_ptr<SimulationInstance> b,
                const Setup& setup, const std::vector<std::string>& fields);

  /// Does one batch of both.
  void advance(const Goal& goal);
  /// The progress of the pair. A race is as far on as its leader, and ends with it.
  [[nodiscard]] Progress progress() const { return combined_with(b_->progress()); }
  [[nodiscard]] bool races() const { return races_; }

  /// Names the fields that A's snapshots must hold.
  void show(const std::vector<std::string>& fields) { a_stepper_.show(fields); }
  /// Adds A, and its difference from B, to B's snapshot.
  void add_to(Snapshot& b, const std::vector<std::string>& fields, const Measurements& measurements);

  /// Gives A its live parameters from the scene's set-up.
  void update_a(const Setup& setup);
  void use_on_a(const ToolUse& use);
  [[nodiscard]] Saved save() const { return {a_.save(), lead_}; }
  void restore(const Saved& saved);

 private:
  /// Computes A until it has caught up with B. A race lets it lag.
  void catch_up(double end_time);
  void race(const Goal& goal);
  [[nodiscard]] Progress combined_with(Progress b) const;

  SimulationInstance a_;
  std::shared_ptr<SimulationInstance> b_;
  Stepper a_stepper_;
  bool races_;
  bool b_is_timed_;        ///< A map at rest may be compared with one that moves.
  double cost_ratio_ = 1;  ///< A's wall time for each second of B's.
  Seconds lead_{0};        ///< How much more wall time A has had than B, in a race.
};

}  // namespace warpglass
