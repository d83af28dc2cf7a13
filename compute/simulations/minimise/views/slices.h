// Slices: the function along one, two or three axes through a point.
#pragma once

#include <list>

#include "compute/simulations/minimise/problem/objective.h"
#include "compute/simulations/minimise/views/host_field.h"

namespace warpglass::minimise {

/// Most slices are wanted again in the next frame, so the latest are cached.
class SliceCache {
 public:
  /// Compiles the kernel that evaluates slices.
  explicit SliceCache(Objective objective);

  /// Returns the slice through `point` that spans `box`, with `side` cells along each of `axes`.
  Field field(std::span<const Interval> box, const Coordinates& point, const std::vector<int>& axes,
              int side);
  HostField host_field(std::span<const Interval> box, const Coordinates& point, const std::vector<int>& axes,
                       int side);

  /// How many cells a side a slice along that many axes can have, within `max_side` and `max_work`.
  [[nodiscard]] int side_for(int axes, int max_side, double max_work) const;

 private:
  struct Entry {
    std::vector<GridAxis> grid_axes;
    std::vector<int> axes;
    Field field;
    HostField host_field;
  };

  Entry& entry(std::span<const Interval> box, const Coordinates& point, const std::vector<int>& axes,
               int side);

  Objective objective_;
  std::list<Entry> entries_;
};

}  // namespace warpglass::minimise
