// The objective function on a device: what kernels need in order to evaluate a Problem.
#pragma once

#include "compute/simulations/minimise/problem/problem.h"

namespace warpglass::minimise {

/// Copies are cheap, since they share the problem and its buffer.
class Objective {
 public:
  Objective(Device& device, std::shared_ptr<const Problem> problem);

  [[nodiscard]] Device& device() const { return constants_->device(); }
  [[nodiscard]] const Problem& problem() const { return *problem_; }
  /// The buffer that kernels pass to `objective`. It holds the scene's constants and a fit's data.
  [[nodiscard]] const Buffer<float>& constants() const { return *constants_; }
  [[nodiscard]] Objective reordered(std::span<const int> order) const;
  [[nodiscard]] Objective copied_to(Device& device) const { return {device, problem_}; }

  /// Compiles the source `kernels` after the problem's own. Returns null on the CPU back end, which
  /// interprets formulas instead.
  [[nodiscard]] std::shared_ptr<Program> compile(std::string_view kernels) const;

  /// The most evaluations that one launch, and one thread, may make without tripping a GPU's watchdog.
  [[nodiscard]] std::int64_t max_evaluations_per_launch() const;
  [[nodiscard]] int max_evaluations_per_thread() const;

 private:
  std::shared_ptr<const Problem> problem_;
  std::shared_ptr<const Buffer<float>> constants_;
};

/// The source that objective_kernels.h needs before it. Constants' values and data are not in it, so changing
/// them never recompiles.
std::string objective_source(const Problem& problem);

}  // namespace warpglass::minimise
