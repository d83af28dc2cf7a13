#pragma once

#include <list>

#include "compute/simulations/minimise/objective.h"
#include "compute/simulations/minimise/views/sheet.h"

namespace warpglass::minimise {

/// The function along one, two or three axes through a point. The latest are kept, since most outlast a
/// frame.
class Slices {
 public:
  /// Compiles its kernel.
  explicit Slices(Objective objective);

  /// `side` cells along each of `axes`, which span the `box`.
  Field field(std::span<const Interval> box, const Coordinates& point, const std::vector<int>& axes,
              int side);
  Sheet sheet(std::span<const Interval> box, const Coordinates& point, const std::vector<int>& axes,
              int side);

  /// Up to `most`: fewer, if a slice along that many axes would take more than `turns` of work.
  [[nodiscard]] int side_for(int axes, int most, double turns) const;

 private:
  struct Entry {
    std::vector<Ruler> rulers;
    std::vector<int> axes;
    Field field;
    Sheet sheet;
  };

  Entry& entry(std::span<const Interval> box, const Coordinates& point, const std::vector<int>& axes,
               int side);

  Objective objective_;
  std::list<Entry> entries_;
};

}  // namespace warpglass::minimise
