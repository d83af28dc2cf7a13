#pragma once

#include <deque>

#include "compute/analysis/profiling/profiling_run.h"
#include "compute/analysis/profiling/settings.h"

namespace warpglass {

/// Finds out what a scene's `inspect` keys ask to see. While they ask for nothing, it costs nothing.
class Inspector {
 public:
  Inspector(Device& device, const SimulationType& type, const Setup& setup);

  void change(const Setup& setup);
  [[nodiscard]] std::optional<Size> block_shape() const { return settings_.block_shape(); }
  /// What a snapshot must hold besides the fields on show.
  [[nodiscard]] std::optional<std::string> field() const;
  /// It has just ended.
  void note(Activity::Kind kind, Activity::Moment start);
  void add_to(Snapshot& snapshot, const Simulation& run);

 private:
  [[nodiscard]] std::string variant_of(const KernelProfile& kernel_profile) const;
  void probe(const Simulation& run, const Field& shown);
  void try_against_plainest(const Simulation& run, const KernelProfile& kernel_profile);

  Device* device_;
  const SimulationType* type_;
  Setup setup_;  ///< With every parameter, and none of the keys that a simulation never sees.
  InspectSettings settings_;
  std::unique_ptr<ProfilingRun> profiling_run_;
  std::shared_ptr<const Probe> probe_;
  Activity::Moment probed_at_;
  std::shared_ptr<const Trial> trial_;
  std::string trouble_;
  std::deque<Activity> activities_;
};

}  // namespace warpglass
