#pragma once

#include <span>
#include <vector>

#include "compute/formula/formula.h"

namespace warpglass {

/// Runs a formula on the CPU, a few hundred points at a time, so that the cost of interpreting each
/// node is shared. Only nodes whose variables have changed are run again: along a row of a grid,
/// sin(x) is computed once for all rows, and sin(y) once for the row.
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

  /// The formula's value in each lane, valid until the next call.
  std::span<const T> run();

 private:
  static constexpr std::size_t width = 32 / sizeof(T);
  /// Padded, or every node's lanes would compete for the same sets of the cache.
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
  unsigned varying_ = 0;  ///< The variables that differ between lanes.
  unsigned changed_ = 0;
  bool stale_ = true;  ///< Every node must run.
};

/// The formula at every pair of `xs` and `ys` (variables 0 and 1), row by row, on all threads.
/// `others` holds the remaining variables: each is one value, or a value for every point.
template <class T>
std::vector<T> evaluate_on_grid(const Formula& formula, std::span<const T> xs, std::span<const T> ys,
                                std::span<const std::span<const T>> others = {});

}  // namespace warpglass
