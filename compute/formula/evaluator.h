// Evaluates a formula at many points on the CPU, with SIMD instructions.
#pragma once

#include <span>
#include <vector>

#include "compute/formula/formula.h"

namespace warpglass {

/// Runs a formula at a few hundred points at a time, so that they share the cost of interpreting each node.
/// Each point is a lane. Only nodes whose variables have changed are run again. So on a grid, sin(x) is
/// computed once for all rows, and sin(y) once for each row.
template <class T>
class Evaluator {
 public:
  static constexpr std::size_t max_lanes = 512;

  /// The formula must outlive the evaluator.
  explicit Evaluator(const Formula& formula);

  /// Gives a variable one value in every lane.
  void set(int variable, T value);
  /// Gives a variable a value for each lane, and sets the number of lanes.
  void set(int variable, std::span<const T> values);

  /// Returns the formula's value in each lane. The span is valid until the next call.
  std::span<const T> run();

 private:
  static constexpr std::size_t width = 32 / sizeof(T);
  /// The padding keeps the nodes' lanes from all competing for the same sets of the cache.
  struct alignas(64) Lanes {
    std::array<T, max_lanes + 2 * width> values{};
  };

  [[nodiscard]] T* lanes_of(int node) { return values_[node].values.data(); }
  void run_node(int index);

  const Formula* formula_;
  std::span<const Formula::Node> nodes_;
  std::vector<Lanes> values_;
  std::array<int, 8> node_of_variable_{};
  std::size_t lanes_ = 1;
  unsigned varying_ = 0;  ///< One bit for each variable that differs between lanes.
  unsigned changed_ = 0;  ///< One bit for each variable that has been set since the last run.
  bool stale_ = true;     ///< Set when every node must run again.
};

/// Evaluates the formula at every pair of `xs` and `ys` (variables 0 and 1), row by row, on all threads.
/// `others` holds the remaining variables. Each has one value, or a value for every point.
template <class T>
std::vector<T> evaluate_on_grid(const Formula& formula, std::span<const T> xs, std::span<const T> ys,
                                std::span<const std::span<const T>> others = {});

}  // namespace warpglass
