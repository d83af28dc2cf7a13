// Evaluates a Problem on the CPU, at many points at once.
#pragma once

#include "compute/formula/evaluator.h"
#include "compute/simulations/minimise/problem/problem.h"

namespace warpglass::minimise {

/// Interprets a problem on one thread, at a few hundred points at a time.
template <class T>
class Sampler {
 public:
  static constexpr std::size_t max_lanes = Evaluator<T>::max_lanes;

  /// The problem must outlive the sampler.
  explicit Sampler(const Problem& problem);

  /// Takes one coordinate for all lanes, or a span with one for each lane. At least one axis must have a
  /// span.
  template <class Coordinate>
  void set(int axis, Coordinate coordinate) {
    formula_.set(axis, coordinate);
    if (valid_) valid_->set(axis, coordinate);
  }

  /// Returns each lane's value, or the largest T where it is masked. The span is valid until the next call.
  std::span<const T> run();

  [[nodiscard]] const Problem& problem() const { return *problem_; }

 private:
  std::span<const T> chi_squared();

  const Problem* problem_;
  Evaluator<T> formula_;
  std::optional<Evaluator<T>> valid_;
  std::array<T, max_lanes> values_{};
};

/// Gives each sample the value that Problem::sample would, to the bit.
void sample_with(Sampler<double>& sampler, std::span<Sample> samples);

}  // namespace warpglass::minimise
