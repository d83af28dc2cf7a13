#pragma once

#include "app/engine/run/experiment.h"
#include "app/engine/run/history.h"
#include "app/engine/run/kernel_meter.h"

namespace warpglass {

/// A simulation with its set-up and its latest snapshots: what the window and a timeline both drive.
class Run {
 public:
  struct Saved {
    Checkpoint checkpoint;
    Setup setup;
    std::size_t acts = 0;
    double position = 0;
  };

  /// Throws InputError.
  Run(std::shared_ptr<Device> device, const SimulationType& type, Setup setup);

  /// Takes the set-up if it differs only in live parameters, and says whether it did.
  bool update(const Setup& setup);
  void use(const ToolUse& use);
  /// The fields that snapshots must hold.
  void show(const std::vector<std::string>& fields);

  /// One batch of work.
  void advance(const Goal& goal);
  void let_leap() { simulation_->let_leap(); }
  /// One time step, keeping the state before it to blend with.
  void step_slowly(double end_time);
  /// Computes towards `position` for about `budget`, and says whether it is there. No step is shortened to
  /// meet it. The last one or two before `shown` are taken slowly, so that a snapshot there can be blended.
  bool reach(double position, double shown, double end_time, Seconds budget);
  void forget_snapshots();

  [[nodiscard]] Saved save() const {
    return {simulation_->save(), setup_, history_.acts.size(), progress().position};
  }
  /// Takes back the live parameters of that time too. Its later history goes once something new happens.
  void restore(const Saved& saved);
  [[nodiscard]] double restored_position() const { return restored_position_; }

  /// The state at `position`, if that lies within a slow step just taken. Otherwise the present one.
  std::shared_ptr<const Snapshot> snapshot_at(double position);
  [[nodiscard]] bool blends() const { return before_ != nullptr; }

  /// As it is now; later acts do not change it.
  std::shared_ptr<const History> history();

  [[nodiscard]] Progress progress() const { return simulation_->progress(); }
  [[nodiscard]] const Setup& setup() const { return setup_; }
  [[nodiscard]] const SimulationType& type() const { return *type_; }
  [[nodiscard]] Device& device() const { return *device_; }
  [[nodiscard]] const Device& device_of_b() const { return simulation_->device_of_b(); }
  [[nodiscard]] KernelMeter& meter() { return meter_; }

 private:
  std::shared_ptr<const Snapshot> present_state();
  void note(Act act);

  std::shared_ptr<Device> device_;
  const SimulationType* type_;
  Setup setup_;
  std::unique_ptr<Experiment> simulation_;
  std::vector<std::string> fields_;
  KernelMeter meter_;
  double step_length_ = unlimited;
  double restored_position_ = 0;
  History history_;
  std::vector<Act> undone_;  ///< The acts after a restored checkpoint.
  std::shared_ptr<const History> shared_history_;
  std::shared_ptr<const Snapshot> before_;
  std::shared_ptr<const Snapshot> present_;  ///< Null once the state has moved on.
};

}  // namespace warpglass
