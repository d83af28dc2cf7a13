// A run: an experiment from its start, with its present set-up and the history of what was done to it. The
// window and a timeline both drive one.
#pragma once

#include "app/engine/run/experiment.h"
#include "app/engine/run/history.h"
#include "app/engine/run/stepper.h"

namespace warpglass {

class Run {
 public:
  struct Saved {
    Checkpoint checkpoint;
    Setup setup;
    std::size_t edits = 0;  ///< How long the history was.
    double position = 0;
  };

  /// Throws InputError.
  Run(std::shared_ptr<Device> device, const SimulationType& type, Setup setup);

  /// Takes the set-up if it differs only in live parameters, and says whether it did.
  bool update(const Setup& setup);
  void use(const ToolUse& use);
  void allow_jump() { experiment_.allow_jump(); }

  // Stepper describes these.
  void show(const std::vector<std::string>& fields);
  void advance(const Goal& goal);
  void step_slowly(double end_time);
  bool reach(double position, double shown, double end_time, Seconds budget);
  std::shared_ptr<const Snapshot> snapshot_at(double position) { return stepper_.snapshot_at(position); }
  [[nodiscard]] bool blends() const { return stepper_.blends(); }
  void forget_snapshots() { stepper_.forget_snapshots(); }

  [[nodiscard]] Saved save() const {
    return {experiment_.save(), setup_, history_.edits.size(), progress().position};
  }
  /// Also brings back the live parameters of that time. The later history is kept until the run moves on or
  /// is changed, since the user may come forward again.
  void restore(const Saved& saved);
  [[nodiscard]] double restored_position() const { return restored_position_; }

  /// A copy of the history so far, which later edits do not change.
  std::shared_ptr<const History> history();

  [[nodiscard]] Progress progress() const { return experiment_.progress(); }
  [[nodiscard]] const Setup& setup() const { return setup_; }
  [[nodiscard]] const SimulationType& type() const { return *type_; }
  [[nodiscard]] Device& device() const { return *device_; }
  [[nodiscard]] const Device& device_of_b() const { return experiment_.device_of_b(); }
  [[nodiscard]] KernelMeter& meter() { return stepper_.meter(); }

 private:
  void record(RunEdit edit);

  std::shared_ptr<Device> device_;
  const SimulationType* type_;
  Setup setup_;
  Experiment experiment_;
  Stepper stepper_;
  double restored_position_ = 0;
  History history_;
  std::vector<RunEdit> undone_;  ///< The edits that came after a restored checkpoint.
  std::shared_ptr<const History> shared_history_;
};

}  // namespace warpglass
