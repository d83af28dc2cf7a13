#pragma once

#include "compute/simulations/minimise/problem.h"

namespace warpglass::minimise {

/// A problem on a device. Copies share what they hold.
class Objective {
 public:
  Objective(Device& device, std::shared_ptr<const Problem> problem);

  [[nodiscard]] Device& device() const { return constants_->device(); }
  [[nodiscard]] const Problem& problem() const { return *problem_; }
  /// What kernels pass to `objective`: the scene's constants, and a fit's data.
  [[nodiscard]] const Buffer<float>& constants() const { return *constants_; }
  [[nodiscard]] Objective reordered(std::span<const int> order) const;

  /// Compiles `kernels`, which is text that follows the problem's own. Null on the CPU, which interprets.
  [[nodiscard]] std::shared_ptr<Program> compile(std::string_view kernels) const;

  /// How many evaluations one launch may take, and one item of it.
  [[nodiscard]] std::int64_t max_in_launch() const;
  [[nodiscard]] int max_in_item() const;

 private:
  std::shared_ptr<const Problem> problem_;
  std::shared_ptr<const Buffer<float>> constants_;
};

/// The text that defines `objective` for a problem. No constant's value, and none of the data, is in it.
std::string objective_source(const Problem& problem);

}  // namespace warpglass::minimise
