// Brings a simulation to any moment, even one that lies between two of its time steps.
#pragma once

#include "app/engine/run/kernel_meter.h"

namespace warpglass {

/// Shortening a time step to meet a frame would change the results. So the stepper lets the simulation pass
/// the moment, and blends the snapshots on either side of it.
class Stepper {
 public:
  /// All four must outlive the stepper. `setup` is the simulation's present one, which its owner keeps up to
  /// date.
  Stepper(Simulation& simulation, Device& device, const SimulationType& type, const Setup& setup)
      : simulation_(&simulation), device_(&device), type_(&type), setup_(&setup) {}
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;

  /// Names the fields that snapshots must hold.
  void show(const std::vector<std::string>& fields);

  /// Does one batch of work.
  void advance(const Goal& goal);
  /// Takes one time step, and keeps the state before it to blend with.
  void step_slowly(double end_time);
  /// Computes towards `position` for about `budget`, and says whether it is there. The last one or two steps
  /// before `shown` are taken slowly, so that a snapshot there can be blended.
  bool reach(double position, double shown, double end_time, Seconds budget);

  /// The state at `position`, if that lies within a slow step just taken. Otherwise the present state.
  std::shared_ptr<const Snapshot> snapshot_at(double position);
  [[nodiscard]] bool blends() const { return before_ != nullptr; }

  // Whoever changes the simulation by another way calls one of these three.
  /// The parameters have changed, but the last step still leads to the present state.
  void forget_present() { present_.reset(); }
  /// The state itself has changed.
  void forget_snapshots();
  /// The simulation has gone to another moment, where its steps may have another length.
  void forget_steps();

  [[nodiscard]] KernelMeter& meter() { return meter_; }

 private:
  std::shared_ptr<const Snapshot> present_state();

  Simulation* simulation_;
  Device* device_;
  const SimulationType* type_;
  const Setup* setup_;
  std::vector<std::string> fields_;
  KernelMeter meter_;
  double step_length_ = unlimited;           ///< The length of the last slow step in reach().
  std::shared_ptr<const Snapshot> before_;   ///< The state before the last step, if that was a slow one.
  std::shared_ptr<const Snapshot> present_;  ///< Null once the state has moved on.
};

}  // namespace warpglass
