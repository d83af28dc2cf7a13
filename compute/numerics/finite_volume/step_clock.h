// The host's view of the clock in clock_kernels.h.
#pragma once

#include <functional>

#include "compute/core/batch_sizer.h"
#include "compute/numerics/finite_volume/clock_kernels.h"

namespace warpglass {

/// Tracks the progress of a solver whose time step is chosen on the device.
class StepClock {
 public:
  static constexpr int max_steps_in_batch = 256;

  StepClock(Device& device, double cells);

  /// The device counts time in this unit. Goals and progress stay in the scene's unit.
  void set_time_unit(double unit) { time_unit_ = unit; }

  /// Queues the start of a step.
  void queue_step_start(Grid grid);
  /// Queues the start of a step, and fills the ghost cells of `state` in the same launch.
  void queue_step_start(Grid grid, Boundaries boundaries, Buffer<float>& state);

  /// Calls `queue` with as many steps as fit the goal and its budget, up to `max_steps`, and waits for them.
  /// Returns how many were taken. The goal replaces the `pause` and `end` of `rules`.
  int run_batch(const Goal& goal, ClockRules rules, std::int64_t max_steps,
                const std::function<void(int)>& queue);
  [[nodiscard]] bool has_failed() const { return failed_; }
  /// The start of the step that failed.
  [[nodiscard]] double last_good_time() const;
  /// Describes a failed run. `negative_part` names what became negative; if it is empty, a value overflowed.
  /// With `is_finite`, every value is finite, and the time step collapsed.
  [[nodiscard]] BlowUp blow_up(const std::string& negative_part, bool is_finite, const std::string& where,
                               Point position, double stable_cfl) const;

  [[nodiscard]] const Progress& progress() const { return progress_; }
  /// How many cells the fastest wave crosses in a unit of time. This waits for the device.
  [[nodiscard]] double read_max_rate() const { return __uint_as_float(max_rate_.download().front()); }
  [[nodiscard]] const Buffer<Clock>& on_device() const { return on_device_; }
  [[nodiscard]] Buffer<Clock>& on_device() { return on_device_; }
  /// Where a step leaves the bits of its largest crossing rate.
  [[nodiscard]] Buffer<unsigned>& max_rate() { return max_rate_; }

  struct Saved {
    std::vector<unsigned> max_rate;
    Clock clock;
    Progress progress;
  };
  [[nodiscard]] Saved save() const { return {max_rate_.download(), clock_, progress_}; }
  void restore(const Saved& saved);

 private:
  double cells_;
  double time_unit_ = 1;
  Clock clock_{};
  Buffer<Clock> on_device_;
  Buffer<unsigned> max_rate_;
  Progress progress_;
  bool failed_ = false;
  BatchSizer batches_;
};

Time to_time(double time);
inline double to_double(Time time) { return static_cast<double>(time.high) + time.low; }

}  // namespace warpglass
