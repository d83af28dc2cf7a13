// Turns the device's scattered crossings into ordered curves, each followed to its true ends.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "compute/simulations/geometry/patches/crossing.h"
#include "compute/simulations/geometry/patches/pair_kernels.h"

namespace warpglass::patches {

struct Curve {
  std::vector<Crossing> points;  ///< A closed curve repeats its first point at the end.
  bool is_closed = false;
  int singular_ends = 0;  ///< Those of its ends that are at a pinch point or a tangency, and not on an edge.
};

struct Curves {
  std::vector<Curve> list;  ///< Each has a proven crossing.
  /// How many surviving pairs neither led to a curve nor lie by the end of one. More may be hiding there.
  int unexplained_pairs = 0;
  bool ran_out_of_points = false;
};

/// `width` is the side of the cells that the seeds came from.
Curves trace_curves(const CrossingEquations& equations, std::span<const CrossingSeed> seeds, double width);

}  // namespace warpglass::patches
