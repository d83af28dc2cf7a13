// One simulation together with its device and its set-up. A comparison has two, and any other scene has one.
#pragma once

#include "compute/core/simulation.h"

namespace warpglass {

/// Gives the simulation only the part of a set-up that is its own, and launches its kernels in the block
/// shape that the set-up's `inspect` keys ask for.
class SimulationInstance final : public Simulation {
 public:
  /// Throws InputError.
  SimulationInstance(std::shared_ptr<Device> device, const SimulationType& type, Setup setup);

  void advance(const Goal& goal) override;
  [[nodiscard]] Progress progress() const override { return simulation_->progress(); }
  /// The snapshot also reports how the set-up's grids and series were read.
  Snapshot snapshot(std::span<const std::string> fields) override;
  void update(const Setup& setup) override;
  void use(const ToolUse& use) override { simulation_->use(use); }
  [[nodiscard]] Checkpoint save() const override { return simulation_->save(); }
  void restore(const Checkpoint& checkpoint) override { simulation_->restore(checkpoint); }

  [[nodiscard]] Device& device() const { return *device_; }
  [[nodiscard]] const SimulationType& type() const { return *type_; }
  [[nodiscard]] const Setup& setup() const { return setup_; }

 private:
  std::shared_ptr<Device> device_;
  const SimulationType* type_;
  Setup setup_;
  std::optional<Size> block_shape_;  ///< Empty for the back end's usual shape.
  std::unique_ptr<Simulation> simulation_;
};

}  // namespace warpglass
