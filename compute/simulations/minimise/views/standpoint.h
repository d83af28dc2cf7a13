#pragma once

#include "compute/simulations/minimise/search.h"
#include "compute/simulations/minimise/simplex/walk.h"

namespace warpglass::minimise {

/// From where a landscape is seen. A snapshot's details are this, for the tools.
struct Standpoint {
  std::shared_ptr<const Problem> problem;
  std::vector<Interval> box;  ///< The bounds; or a close-up.
  Coordinates point{};        ///< Slices pass through it.
  std::vector<int> pair;      ///< The axes of the maps. In one dimension there is one.
  std::vector<int> triple;    ///< Of the volume; none, below three dimensions.
  Reduction show = Reduction::minimum;
  bool is_close_up = false;
};

/// What there is to be seen. Any of it may be missing.
struct Findings {
  const Search* search = nullptr;
  const Walk* walk = nullptr;
  const Sweep* sweep = nullptr;       ///< The one that spans the standpoint's box.
  const FitErrors* errors = nullptr;  ///< In a close-up.
  std::vector<Sample> minima;
  std::vector<double> reached;
};

/// The sweep, if it has a map of every two of these axes.
inline const Sweep* mapping(const Sweep* sweep, std::span<const int> axes) {
  return sweep != nullptr && std::ranges::all_of(axes, [sweep](int axis) { return sweep->maps(axis); })
             ? sweep
             : nullptr;
}

}  // namespace warpglass::minimise
