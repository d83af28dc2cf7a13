// A regular grid of points at which to evaluate a problem. Grid searches and slices both use it.
#pragma once

#include "compute/simulations/minimise/brute_force/layout_kernels.h"
#include "compute/simulations/minimise/problem/objective.h"

namespace warpglass::minimise {

/// Holds a GridAxis for each axis of a problem, and a table of the nodes' coordinates on the device.
class Grid {
 public:
  /// Nodes are numbered along the axes in the order `fastest_first`. It must list every axis that has more
  /// than one node.
  Grid(const Objective& objective, std::vector<GridAxis> grid_axes, std::span<const int> fastest_first);

  [[nodiscard]] const Objective& objective() const { return objective_; }
  [[nodiscard]] std::span<const GridAxis> grid_axes() const { return grid_axes_; }
  [[nodiscard]] const NodeLayout& layout() const { return layout_; }
  [[nodiscard]] const Buffer<float>& nodes() const { return *nodes_; }
  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] Coordinates point_of(Index number) const;

  /// Returns the value at every node, or NaN where it is not usable. Only for grids of a picture's size.
  [[nodiscard]] Buffer<float> values() const;

  /// A run of consecutive nodes that the interpreter has evaluated.
  struct Run {
    static constexpr std::size_t max_length = 512;

    Index first = 0;
    std::array<std::array<int, max_length>, MAX_AXES> indices{};
    std::span<const float> values;
  };
  /// For the CPU back end: evaluates `length` nodes from each of `first_nodes`, on all threads. `consume`
  /// gets each run, with the index of the first node that it belongs to.
  void interpret(std::span<const Index> first_nodes, Index length,
                 const std::function<void(std::size_t, const Run&)>& consume) const;

 private:
  Objective objective_;
  std::vector<GridAxis> grid_axes_;
  NodeLayout layout_{};
  Index size_ = 1;
  std::shared_ptr<const Buffer<float>> nodes_;
};

/// The source that `Grid::values` compiles.
inline constexpr std::string_view slice_source =
    "#include \"compute/simulations/minimise/brute_force/slice_kernels.h\"\n";

}  // namespace warpglass::minimise
