#pragma once

#include "compute/core/batch_sizer.h"
#include "compute/minimise/objective.h"

namespace warpglass {

/// Brute force: the function at every node of a grid. It keeps only the lowest value in each (x, y)
/// column, so its memory grows as nodes², whatever the dimension.
class Sweep {
 public:
  /// Throws InputError if the grid is too large. The problem and objective must outlive the sweep.
  Sweep(Device& device, const Problem& problem, Objective& objective, int nodes, int lowest_wanted);

  /// One batch of columns, going no further than `share` of them all.
  void advance(double share, Seconds budget, Kernels kernels);

  [[nodiscard]] bool finished() const { return columns_done_ == std::ssize(columns_); }
  [[nodiscard]] double share_done() const {
    return static_cast<double>(columns_done_) / static_cast<double>(columns_.size());
  }
  [[nodiscard]] double evaluations() const;
  [[nodiscard]] Size columns() const {
    return {lattice_.nodes, problem_->dimension() > 1 ? lattice_.nodes : 1};
  }
  /// NaN in columns that the sweep has not reached.
  [[nodiscard]] const Buffer<float>& column_minima() const { return columns_; }
  [[nodiscard]] Coordinates spacing() const;

  struct Saved {
    std::shared_ptr<const Buffer<float>> columns;
    Index columns_done = 0;
  };
  [[nodiscard]] Saved save() const { return {columns_.saved(), columns_done_}; }
  void restore(const Saved& saved) {
    columns_.copy_from(*saved.columns);
    columns_done_ = saved.columns_done;
  }

  /// Once finished: the lowest nodes, evaluated again in double, lowest first.
  [[nodiscard]] std::vector<Sample> lowest_nodes(Kernels kernels);

  /// Of the lowest nodes, those that have no lower neighbour.
  [[nodiscard]] std::vector<Sample> local_minima(const std::vector<Sample>& lowest) const;

 private:
  [[nodiscard]] std::vector<float> minima_of(Boxes boxes, const Buffer<Index>& parents, Kernels kernels);
  [[nodiscard]] std::vector<Index> lowest_indices(const std::vector<float>& values) const;

  const Problem* problem_;
  Objective* objective_;
  Lattice lattice_{};
  int lowest_wanted_;
  int column_axes_;
  int box_axes_;
  int boxes_per_column_;
  Buffer<float> columns_;
  Buffer<float> boxes_;
  Index columns_done_ = 0;
  BatchSizer batches_;
};

}  // namespace warpglass
