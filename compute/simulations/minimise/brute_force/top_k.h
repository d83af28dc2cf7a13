// Finds the K lowest nodes of a grid, from the minima of its columns.
#pragma once

#include "compute/simulations/minimise/brute_force/grid.h"

namespace warpglass::minimise {

/// A finished grid search knows the minimum of each column, which is all the nodes with one x and y. The K
/// lowest nodes must lie in the K lowest columns. So this splits those into boxes along the next axis, keeps
/// the K lowest boxes, and repeats until each box is one node. That spares the grid search's inner loop from
/// tracking where its minima were.
class TopKSearch {
 public:
  /// `order` gives the problem's axis for each of the grid's.
  TopKSearch(Grid grid, std::shared_ptr<Program> program, std::vector<int> order,
             std::span<const float> columns, int count);

  /// Throws InputError unless there is enough memory to split `count` boxes along any of these axes.
  static void require_memory(const Device& device, std::span<const GridAxis> grid_axes, int count);

  /// Does about one launch's worth of work.
  void advance();
  [[nodiscard]] bool finished() const { return axis_ >= std::ssize(order_) || boxes_.empty(); }

  /// Once finished, returns the nodes, lowest first. They are evaluated again in double precision.
  [[nodiscard]] std::vector<Sample> nodes() const;

 private:
  /// The first node of a child box. Children are numbered in order through all the boxes being split.
  [[nodiscard]] Index child(std::size_t number) const;
  [[nodiscard]] std::vector<float> minima_of(std::span<const Index> boxes) const;

  Grid grid_;
  std::shared_ptr<Program> program_;
  std::vector<int> order_;
  std::size_t count_;
  int axis_ = 2;               ///< The axis along which the boxes are being split.
  std::vector<Index> boxes_;   ///< The number of each box's first node.
  std::vector<float> minima_;  ///< The minimum of each child box evaluated so far.
};

}  // namespace warpglass::minimise
