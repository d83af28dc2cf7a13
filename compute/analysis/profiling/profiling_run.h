#pragma once

#include "compute/analysis/profiling/inspection.h"

namespace warpglass {

/// A second run of a set-up, to experiment on while the one on show goes on undisturbed.
class ProfilingRun {
 public:
  /// A stretch of work that was done.
  struct Lap {
    Progress from;
    Progress to;
    Seconds time{0};  ///< By the device's clock.

    [[nodiscard]] double work_per_second() const {
      return (to.work - from.work) / std::max(time.count(), 1e-9);
    }
  };

  /// Throws InputError if there is no room for it.
  ProfilingRun(Device& device, const SimulationType& type, const Setup& setup, std::optional<Size> block);

  /// Takes new live parameters.
  void update(const Setup& setup, std::optional<Size> block);
  /// A solver's laps start from that run's present state. Those of a map or a search start from nothing.
  void follow(const Simulation& run);
  /// Runs for about that long.
  Lap run_for(Seconds patience);
  /// Runs as far as another lap did.
  Lap repeat(const Lap& lap);
  /// Instruments one step, or else the lap. A kernel whose items are the cells of `shown` comes first.
  Probe probe(const Lap& lap, const Field& shown);
  /// The values of those fields, tables and scalars at the end of the last lap.
  std::vector<double> answer(std::span<const std::string> names);

 private:
  Lap run(Goal goal, Seconds patience);
  [[nodiscard]] bool steps() const { return type_->timing == Timing::simulation_time; }

  Device* device_;
  const SimulationType* type_;
  bool leaps_;
  std::optional<Size> block_;
  std::unique_ptr<Simulation> simulation_;
  Checkpoint start_;
};

}  // namespace warpglass
