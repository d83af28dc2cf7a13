#pragma once

#include "app/engine/history.h"
#include "app/engine/kernel_meter.h"

namespace warpglass {

/// A simulation with its set-up and its latest snapshots: what the window and a timeline both drive.
class Run {
 public:
  /// Throws InputError.
  Run(std::shared_ptr<Device> device, const SimulationType& type, Setup setup);

  /// Takes the set-up if it differs only in live parameters, and says whether it did.
  bool update(const Setup& setup);
  void use(const ToolUse& use);
  /// The fields that snapshots must hold.
  void show(const std::vector<std::string>& fields);

  /// One batch of work.
  void advance(const Goal& goal);
  /// One time step, keeping the state before it to blend with.
  void step_slowly(double end_time);
  void forget_snapshots();

  /// The state at `position`, if that lies within a slow step just taken. Otherwise the present one.
  std::shared_ptr<const Snapshot> snapshot_at(double position);
  [[nodiscard]] bool blends() const { return before_ != nullptr; }

  /// As it is now; later acts do not change it.
  std::shared_ptr<const History> history();

  [[nodiscard]] Progress progress() const { return simulation_->progress(); }
  [[nodiscard]] const SimulationType& type() const { return *type_; }
  [[nodiscard]] Device& device() const { return *device_; }
  [[nodiscard]] KernelMeter& meter() { return meter_; }

 private:
  std::shared_ptr<const Snapshot> present_state();

  std::shared_ptr<Device> device_;
  const SimulationType* type_;
  Setup setup_;
  std::unique_ptr<Simulation> simulation_;
  std::vector<std::string> fields_;
  KernelMeter meter_;
  History history_;
  std::shared_ptr<const History> shared_history_;
  std::shared_ptr<const Snapshot> before_;
  std::shared_ptr<const Snapshot> present_;  ///< Null once the state has moved on.
};

}  // namespace warpglass
