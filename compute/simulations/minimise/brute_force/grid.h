#pragma once

#include "compute/simulations/minimise/brute_force/lattice_kernels.h"
#include "compute/simulations/minimise/objective.h"

namespace warpglass::minimise {

/// A ruler along each axis of a problem, with its nodes on the device.
class Grid {
 public:
  /// Node numbers run along the axes in the order `fastest_first`, which has all that have several nodes.
  Grid(const Objective& objective, std::vector<Ruler> rulers, std::span<const int> fastest_first);

  [[nodiscard]] const Objective& objective() const { return objective_; }
  [[nodiscard]] std::span<const Ruler> rulers() const { return rulers_; }
  [[nodiscard]] const Lattice& lattice() const { return lattice_; }
  [[nodiscard]] const Buffer<float>& nodes() const { return *nodes_; }
  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] Coordinates point_of(Index number) const;

  /// The value at every node, or NaN where there is none. For grids of a picture's size.
  [[nodiscard]] Buffer<float> values() const;

  /// Consecutive nodes, as the interpreter hands them over.
  struct Run {
    static constexpr std::size_t longest = 512;

    Index first = 0;
    std::array<std::array<int, longest>, MOST_AXES> indices{};
    std::span<const float> values;
  };
  /// On the CPU's back end: evaluates `length` nodes from each of `firsts`, on all threads. `take` also gets
  /// which of those the run belongs to.
  void interpret(std::span<const Index> firsts, Index length,
                 const std::function<void(std::size_t, const Run&)>& take) const;

 private:
  Objective objective_;
  std::vector<Ruler> rulers_;
  Lattice lattice_{};
  Index size_ = 1;
  std::shared_ptr<const Buffer<float>> nodes_;
};

/// The text that `Grid::values` compiles.
inline constexpr std::string_view slice_source =
    "#include \"compute/simulations/minimise/brute_force/slice_kernels.h\"\n";

}  // namespace warpglass::minimise
