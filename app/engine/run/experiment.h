// All that a scene computes: its simulation, and the comparison, measurements and inspection around it.
#pragma once

#include "app/engine/run/comparison_run.h"
#include "compute/analysis/profiling/inspector.h"

namespace warpglass {

/// It is a Simulation itself, so the window, videos, takes and sweeps need not know what it is made of.
class Experiment final : public Simulation {
 public:
  /// Throws InputError, or DeviceError for a back end that is missing.
  Experiment(const std::shared_ptr<Device>& device, const SimulationType& type, const Setup& setup);

  /// Names the fields that snapshots will be asked for.
  void expect(const std::vector<std::string>& fields);

  [[nodiscard]] const Device& device_of_b() const { return b_->device(); }

  void advance(const Goal& goal) override;
  /// Lets the next advance pass moments at which the measurements would have been sampled.
  void allow_jump() { may_jump_ = true; }
  [[nodiscard]] Progress progress() const override;
  Snapshot snapshot(std::span<const std::string> fields) override;
  /// A comparison that is turned on starts from the present state.
  void update(const Setup& setup) override;
  void use(const ToolUse& use) override;
  [[nodiscard]] Checkpoint save() const override;
  void restore(const Checkpoint& checkpoint) override;

 private:
  void start_comparison(const Setup& setup);

  std::shared_ptr<Device> usual_device_;       ///< Each side runs here, unless it names another device.
  std::shared_ptr<SimulationInstance> b_;      ///< The scene's own simulation, which a comparison calls B.
  std::unique_ptr<ComparisonRun> comparison_;  ///< Null unless the scene compares.
  Measurements measurements_;
  Inspector inspector_;
  bool may_jump_ = false;
  std::vector<std::string> fields_;
};

}  // namespace warpglass
