// Distances between surfaces on the device: the tree that finds a nearest triangle, and the search over
// cells.
#pragma once

#include "compute/device/buffer.h"
#include "compute/simulations/geometry/simplify/cell_kernels.h"

namespace warpglass::simplify {

/// The indices of the triangles that have not collapsed come first.
struct KeptTriangles {
  explicit KeptTriangles(const Buffer<WorkingTriangle>& triangles);

  Buffer<unsigned> indices;
  int count = 0;
};

struct TriangleTree {
  /// It holds the triangles that have not collapsed.
  TriangleTree(const Buffer<ErrorSphere>& vertices, const Buffer<WorkingTriangle>& triangles);

  [[nodiscard]] int count() const { return static_cast<int>(leaves.size()); }

  Buffer<TreeTriangle> leaves;
  Buffer<TriangleNode> nodes;
};

/// Shares `count` threads that each search a tree among launches that are short enough.
void in_search_batches(const Device& device, int count,
                       const std::function<void(int first, Size threads)>& work);

/// The cells of one level of a search, and room for their pieces.
class CellSearch {
 public:
  using Examine = std::function<void(Size threads, CellLevel level)>;

  /// There is room for at least this many cells to start with.
  CellSearch(Device& device, int max_first_cells);

  /// Examines the first `count` cells, then their pieces, and so on until none is left. If given,
  /// `after_level` is called as each level is finished.
  void run(int count, const Examine& examine, const std::function<void()>& after_level = {});

  Buffer<SurfaceCell> cells;
  Buffer<SurfaceCell> pieces;
  /// The number of pieces that each level has made. Zero it before a search.
  Buffer<unsigned> counts;

 private:
  std::size_t max_cells_;
};

/// The two-sided Hausdorff distance lies between these.
Interval hausdorff_distance(const Buffer<ErrorSphere>& original_vertices, const TriangleTree& original,
                            const TriangleTree& result, CellSearch& search);

}  // namespace warpglass::simplify
