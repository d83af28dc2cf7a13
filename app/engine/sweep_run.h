#pragma once

#include <mutex>

#include "app/engine/experiment.h"
#include "app/engine/sweep_results.h"

namespace warpglass {

/// The window's sweep, computed a slice at a time on the runner's thread.
class SweepRun {
 public:
  /// Throws InputError.
  SweepRun(Scene scene, Backend backend);

  /// Throws InputError if it is too large for the window.
  static SweepPlan plan_of(const Scene& scene);

  /// Whether it would compute the same for these.
  [[nodiscard]] bool is_of(const Scene& scene, Backend backend) const;
  [[nodiscard]] Backend backend() const { return backend_; }

  /// False once every run is done. A run that fails is marked, and the rest go on.
  bool work(const std::shared_ptr<Device>& device, Seconds budget);

  /// Any thread may ask.
  [[nodiscard]] std::shared_ptr<const SweepResults> results() const;

 private:
  void publish();

  Scene scene_;
  Backend backend_;
  SweepResults results_;
  std::unique_ptr<Experiment> run_;
  Goal goal_;

  mutable std::mutex mutex_;
  std::shared_ptr<const SweepResults> published_;
};

}  // namespace warpglass
