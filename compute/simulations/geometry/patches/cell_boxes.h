// CellBoxes: the boxes and normal cones of some cells of one level, on a device.
#pragma once

#include <span>
#include <vector>

#include "compute/device/buffer.h"
#include "compute/numerics/bezier/bezier_patch.h"
#include "compute/simulations/geometry/patches/box_kernels.h"

namespace warpglass::patches {

class CellBoxes {
 public:
  /// The patches lie in the ball of radius 1. There must be at least one cell.
  CellBoxes(Device& device, std::span<const BezierPatch> patches, int level, std::span<const unsigned> cells);

  [[nodiscard]] int count() const { return static_cast<int>(cells_.size()); }

  /// Queues the subdivision of the patches and of their normal patches, and clears the count of overlaps.
  void subdivide();
  /// Queues a test of the boxes from `first` up to `end`, each against all those before it.
  void test_boxes(int first, int end);

  [[nodiscard]] std::vector<Box3> boxes() const;
  [[nodiscard]] std::vector<NormalCone> cones() const { return cones_.download(); }
  [[nodiscard]] double overlaps() const;

 private:
  int level_;
  Buffer<float> nets_;
  Buffer<float> normal_nets_;
  Buffer<unsigned> cells_;
  Buffer<float> boxes_;
  Buffer<NormalCone> cones_;
  Buffer<unsigned> overlaps_;
};

}  // namespace warpglass::patches
