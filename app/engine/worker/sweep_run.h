// The window's sweep, computed a slice at a time on the runner's thread.
#pragma once

#include <mutex>

#include "app/engine/run/experiment.h"
#include "app/engine/worker/sweep_results.h"

namespace warpglass {

class SweepRun {
 public:
  /// Throws InputError.
  SweepRun(Scene scene, DeviceInfo device);

  /// Throws InputError if the sweep is too large for the window.
  static SweepPlan plan_of(const Scene& scene);

  /// Whether a sweep of that scene on that device would give the same results as this one.
  [[nodiscard]] bool is_of(const Scene& scene, const DeviceInfo& device) const;
  [[nodiscard]] const DeviceInfo& device() const { return device_; }

  /// Computes for about `budget`. Returns false once every run is done. A run that fails is marked, and the
  /// rest go on; but a DeviceError that would fail them all is thrown.
  bool work(const std::shared_ptr<Device>& device, Seconds budget);

  /// The results so far. Any thread may ask.
  [[nodiscard]] std::shared_ptr<const SweepResults> results() const;

 private:
  void publish();

  Scene scene_;
  DeviceInfo device_;
  SweepResults results_;
  std::unique_ptr<Experiment> run_;
  Goal goal_;

  mutable std::mutex mutex_;
  std::shared_ptr<const SweepResults> published_;
};

}  // namespace warpglass
