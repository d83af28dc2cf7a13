#pragma once

#include <functional>

#include "compute/core/batch_sizer.h"
#include "compute/numerics/finite_volume/clock_kernels.h"

namespace warpglass {

/// The host's side of a solver whose time step is chosen on the device.
class StepClock {
 public:
  static constexpr int max_steps_in_batch = 256;

  StepClock(Device& device, double cells);

  /// The device counts time in this unit. Goals and progress stay in the scene's.
  void set_time_unit(double unit) { time_unit_ = unit; }

  /// Queues the start of a step.
  void tick(Grid grid);
  /// The same, and fills the ghosts of `state`.
  void tick(Grid grid, Boundaries boundaries, Buffer<float>& state);

  /// Has `queue` queue as many steps towards the goal as fit its budget, up to `most`, and waits for them.
  /// Gives how many were taken. Only the last three members of `rules` are read.
  int run_batch(const Goal& goal, ClockRules rules, std::int64_t most, const std::function<void(int)>& queue);
  [[nodiscard]] bool has_failed() const { return failed_; }
  /// For a run that has failed. With no `negative_part`, a value has overflowed, or else is finite but vast.
  [[nodiscard]] BlowUp blow_up(const std::string& negative_part, bool is_finite, const std::string& where,
                               Point place, double stable_cfl) const;

  [[nodiscard]] const Progress& progress() const { return progress_; }
  /// The cells a second that the fastest wave crosses. It waits for the device.
  [[nodiscard]] double fastest_rate() const { return __uint_as_float(fastest_.download().front()); }
  [[nodiscard]] const Buffer<Clock>& on_device() const { return on_device_; }
  [[nodiscard]] Buffer<Clock>& on_device() { return on_device_; }
  /// Where a step leaves the bits of its largest crossing rate.
  [[nodiscard]] Buffer<unsigned>& fastest() { return fastest_; }

  struct Saved {
    std::vector<unsigned> fastest;
    Clock clock;
    Progress progress;
  };
  [[nodiscard]] Saved save() const { return {fastest_.download(), clock_, progress_}; }
  void restore(const Saved& saved);

 private:
  double cells_;
  double time_unit_ = 1;
  Clock clock_{};
  Buffer<Clock> on_device_;
  Buffer<unsigned> fastest_;
  Progress progress_;
  bool failed_ = false;
  BatchSizer batches_;
};

Time to_time(double time);
inline double to_double(Time time) { return static_cast<double>(time.high) + time.low; }

}  // namespace warpglass
