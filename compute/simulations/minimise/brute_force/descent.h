#pragma once

#include "compute/simulations/minimise/brute_force/grid.h"

namespace warpglass::minimise {

/// Finds a finished sweep's K lowest nodes. They all lie in its K lowest columns. So split those into boxes
/// along one more axis, keep the K lowest again, and go on until each box is one node. That spares the
/// sweep's inner loop from tracking where its minima were.
class Descent {
 public:
  /// `order` gives the problem's axis for each of the grid's.
  Descent(Grid grid, std::shared_ptr<Program> program, std::vector<int> order, std::span<const float> columns,
          int count);

  /// Throws InputError unless `count` boxes can be split along each of these.
  static void require_room(const Device& device, std::span<const Ruler> rulers, int count);

  /// One launch, or thereabouts.
  void advance();
  [[nodiscard]] bool finished() const { return axis_ >= std::ssize(order_) || boxes_.empty(); }

  /// Once finished: the nodes, evaluated again in double, lowest first.
  [[nodiscard]] std::vector<Sample> nodes() const;

 private:
  [[nodiscard]] Index child(std::size_t number) const;
  [[nodiscard]] std::vector<float> minima_of(std::span<const Index> boxes) const;

  Grid grid_;
  std::shared_ptr<Program> program_;
  std::vector<int> order_;
  std::size_t count_;
  int axis_ = 2;               ///< Along which the boxes are being split.
  std::vector<Index> boxes_;   ///< By their first nodes.
  std::vector<float> minima_;  ///< Of their children so far.
};

}  // namespace warpglass::minimise
