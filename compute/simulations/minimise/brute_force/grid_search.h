// Brute force: evaluates the function at every node of a grid.
#pragma once

#include "compute/core/sharing/work_queue.h"
#include "compute/device/copied_buffer.h"
#include "compute/simulations/minimise/brute_force/projection_kernels.h"
#include "compute/simulations/minimise/brute_force/top_k.h"

namespace warpglass::minimise {

/// Stores only minimum projections, so its memory grows as N² for N nodes an axis, in any dimension.
class GridSearch {
 public:
  /// Takes the axes in the given `order`. The first three are the axes of the volume. Without `all_pairs`,
  /// only those three are mapped. With `sharing`, the device's partners take some of the columns. Throws
  /// InputError if the grid is too large.
  GridSearch(const Objective& objective, std::vector<GridAxis> grid_axes, std::vector<int> order,
             bool all_pairs, std::optional<SharingSettings> sharing = {});

  /// Searches one batch of columns, going no further than `fraction` of them all.
  void advance(double fraction, Seconds budget, Kernels kernels);

  [[nodiscard]] bool finished() const { return queue_.finished(); }
  [[nodiscard]] double fraction_done() const { return queue_.fraction_done(); }
  [[nodiscard]] double evaluations() const {
    return static_cast<double>(queue_.units_done()) * static_cast<double>(grid_.layout().stride[0]);
  }
  [[nodiscard]] const WorkQueue& queue() const { return queue_; }
  [[nodiscard]] double bytes() const { return static_cast<double>(cells_->bytes()); }
  /// How many nodes so far were NaN or infinite.
  [[nodiscard]] double skipped() const { return count_at(SKIPPED_NODES); }
  /// How many nodes so far the mask has left out.
  [[nodiscard]] double masked() const { return count_at(MASKED_NODES); }

  /// These are in the problem's own order. The functions below also number axes that way.
  [[nodiscard]] std::span<const GridAxis> grid_axes() const { return grid_axes_; }

  [[nodiscard]] bool is_mapped(int axis) const { return index_in_order(axis) < maps_.axes; }
  /// The lowest value so far over all axes but two, in at most `max_size` pixels. A pixel with no value yet
  /// is NaN. Each node is the centre of a cell. In one dimension, `up` is ignored.
  [[nodiscard]] Field projection(int across, int up, Size max_size) const;
  /// The lowest value so far over all axes but the first three of `order`.
  [[nodiscard]] Field volume() const;

  /// Once finished, begins the search for the `count` lowest nodes.
  [[nodiscard]] TopKSearch top_k(int count) const;

 private:
  [[nodiscard]] int index_in_order(int axis) const {
    return static_cast<int>(std::ranges::find(order_, axis) - order_.begin());
  }
  [[nodiscard]] double count_at(int word) const;
  [[nodiscard]] Field pooled(Pooling pooling, Size size) const;
  void clear();
  void search(Piece columns, Kernels kernels);
  void launch_columns(int first, int count, Kernels kernels);
  /// What a partner has found in one piece.
  struct Found {
    std::vector<float> cells;
    std::vector<unsigned> counts;
  };
  [[nodiscard]] std::function<PartnerWork(Device&)> partner_factory() const;
  void merge(const Found& found);

  Objective objective_;
  std::vector<GridAxis> grid_axes_;
  std::vector<int> order_;
  Projections maps_;
  int cell_count_;
  Grid grid_;  ///< Its axes are permuted by `order_`.
  int tile_;
  std::shared_ptr<Program> program_;
  CopiedBuffer<float> cells_;
  CopiedBuffer<unsigned> counts_;
  int columns_;
  WorkQueue queue_;  ///< Its units are columns.
};

/// The source that a grid search compiles, after the problem's own.
std::string grid_search_source(int tile, int mapped_axes);

/// Where the CPU back end writes its results.
struct GridSearchOutput {
  Projections maps;
  float* cells;
  unsigned* counts;
};

/// Searches some columns on the CPU back end, node by node.
void interpret_nodes(const Grid& grid, int first_column, int columns, const GridSearchOutput& output);
/// Does the same job faster in four or five dimensions, a patch of v and w at a time.
void interpret_patches(const Grid& grid, int first_column, int columns, const GridSearchOutput& output);

}  // namespace warpglass::minimise
