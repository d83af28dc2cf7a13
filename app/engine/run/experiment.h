#pragma once

#include "app/engine/run/instruments.h"
#include "compute/analysis/profiling/inspector.h"

namespace warpglass {

class ComparisonRun;

/// A scene's simulation with its comparison, measurements and inspection. It is a Simulation itself, so the
/// window, videos, takes and sweeps need not know of them.
class Experiment final : public Simulation {
 public:
  /// Throws InputError, or DeviceError for a back end that is missing.
  Experiment(const std::shared_ptr<Device>& device, const SimulationType& type, const Setup& setup);
  ~Experiment() override;

  /// The fields that snapshots will be asked for.
  void expect(const std::vector<std::string>& fields);

  [[nodiscard]] const Device& device_of_b() const { return *device_; }

  void advance(const Goal& goal) override;
  /// The next advance may pass moments that the instruments would have sampled.
  void let_leap() { may_leap_ = true; }
  [[nodiscard]] Progress progress() const override;
  Snapshot snapshot(std::span<const std::string> fields) override;
  /// A comparison that is turned on starts from the present state.
  void update(const Setup& setup) override;
  void use(const ToolUse& use) override;
  [[nodiscard]] Checkpoint save() const override;
  void restore(const Checkpoint& checkpoint) override;

 private:
  void start_rival(const Setup& setup);

  const SimulationType* type_;
  Setup setup_;
  std::shared_ptr<Device> usual_device_;
  std::shared_ptr<Device> device_;
  std::unique_ptr<Simulation> simulation_;
  std::unique_ptr<ComparisonRun> rival_;
  Instruments instruments_;
  Inspector inspector_;
  bool may_leap_ = false;
  std::vector<std::string> fields_;
};

}  // namespace warpglass
