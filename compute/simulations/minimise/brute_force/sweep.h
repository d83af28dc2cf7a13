#pragma once

#include "compute/core/batch_sizer.h"
#include "compute/device/copied_buffer.h"
#include "compute/simulations/minimise/brute_force/descent.h"
#include "compute/simulations/minimise/brute_force/projection_kernels.h"

namespace warpglass::minimise {

/// Brute force: the function at every node of a grid. It keeps only projections, so its memory grows as
/// nodes², whatever the dimension.
class Sweep {
 public:
  /// It takes the axes in the given `order`: the first three are those of its volume, and unless it maps
  /// `all_pairs`, of its only maps. Throws InputError if the grid is too large.
  Sweep(const Objective& objective, std::vector<Ruler> rulers, std::vector<int> order, bool all_pairs);

  /// One batch of columns, going no further than `share` of them all.
  void advance(double fraction, Seconds budget, Kernels kernels);

  [[nodiscard]] bool finished() const { return columns_done_ == columns_; }
  [[nodiscard]] double fraction_done() const { return static_cast<double>(columns_done_) / columns_; }
  [[nodiscard]] double evaluations() const {
    return columns_done_ * static_cast<double>(grid_.lattice().stride[0]);
  }
  [[nodiscard]] double bytes() const { return static_cast<double>(cells_->bytes()); }
  /// Nodes so far that were NaN or infinite; and that the mask left out.
  [[nodiscard]] double skipped() const { return count_at(SKIPPED_NODES); }
  [[nodiscard]] double masked() const { return count_at(MASKED_NODES); }

  /// In the problem's own order, as are the axes below.
  [[nodiscard]] std::span<const Ruler> rulers() const { return rulers_; }

  [[nodiscard]] bool maps(int axis) const { return role_of(axis) < maps_.axes; }
  /// The lowest value so far over all axes but two, in at most `most` pixels; NaN where there is none. Each
  /// node is the centre of a cell. In one dimension, `up` is ignored.
  [[nodiscard]] Field projection(int across, int up, Size most) const;
  /// The same for the first three axes of its order.
  [[nodiscard]] Field volume() const;

  /// Once finished: the search for its `count` lowest nodes.
  [[nodiscard]] Descent descent(int count) const;

 private:
  [[nodiscard]] int role_of(int axis) const {
    return static_cast<int>(std::ranges::find(order_, axis) - order_.begin());
  }
  [[nodiscard]] double count_at(int word) const;
  [[nodiscard]] Field pooled(Pooling pooling, Size size) const;
  void launch_on(int count, Kernels kernels);

  std::vector<Ruler> rulers_;
  std::vector<int> order_;
  Projections maps_;
  int cell_count_;
  Grid grid_;  ///< In the sweep's order.
  int tile_;
  std::shared_ptr<Program> program_;
  CopiedBuffer<float> cells_;
  CopiedBuffer<unsigned> counts_;
  int columns_;
  int columns_done_ = 0;
  BatchSizer batches_;
};

/// The text that a sweep compiles, after the problem's.
std::string sweep_source(int tile, int mapped_axes);

}  // namespace warpglass::minimise
