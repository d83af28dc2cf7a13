// ProfilingRun: the copy of a run that the profiler times and instruments, while the run on show goes on.
#pragma once

#include "compute/analysis/profiling/inspection.h"

namespace warpglass {

class ProfilingRun {
 public:
  /// A stretch of work, and how long it took.
  struct TimedWork {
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
  /// Makes a solver's timings start from the present state of `run`. A map or a search always starts from
  /// nothing.
  void start_from(const Simulation& run);
  /// Runs for about that long.
  TimedWork run_for(Seconds time_limit);
  /// Does the same work as an earlier timing did.
  TimedWork repeat(const TimedWork& timed);
  /// Instruments one step of a solver, or else all the work of `timed`. A kernel that works on the cells of
  /// `shown` counts as the main one.
  StepProfile profile_step(const TimedWork& timed, const Field& shown);
  /// The values of those fields, tables and scalars after the last timing.
  std::vector<double> answer(std::span<const std::string> names);

 private:
  TimedWork run(Goal goal, Seconds time_limit);
  [[nodiscard]] bool steps() const { return type_->timing.is_always_timed(); }

  Device* device_;
  const SimulationType* type_;
  bool jumps_;
  std::optional<Size> block_;
  std::unique_ptr<Simulation> simulation_;
  Checkpoint start_;
};

}  // namespace warpglass
