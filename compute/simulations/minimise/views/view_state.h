// The two inputs of every view: where the landscape is seen from, and what has been found in it.
#pragma once

#include "compute/simulations/minimise/search.h"
#include "compute/simulations/minimise/simplex/trace.h"

namespace warpglass::minimise {

/// Which part of the landscape is shown. A snapshot carries this as its `details`, for the mouse tools.
struct ViewState {
  std::shared_ptr<const Problem> problem;
  std::vector<Interval> box;  ///< The bounds, or the range of a close-up.
  Coordinates point{};        ///< The point that slices pass through.
  std::vector<int> pair;      ///< The axes of the maps. In one dimension there is one.
  std::vector<int> triple;    ///< The axes of the volume. Empty below three dimensions.
  Reduction show = Reduction::minimum;
  bool is_close_up = false;
};

/// What has been found so far. Any of it may be missing.
struct SearchResults {
  const Search* search = nullptr;
  const SimplexTrace* trace = nullptr;
  const GridSearch* grid_search = nullptr;  ///< The one that spans the view's box.
  const FitErrors* errors = nullptr;        ///< Set only in a close-up.
  std::vector<Sample> minima;
  std::vector<double> reached;  ///< The lowest value that each start has reached.
};

/// Returns the grid search if it maps every pair of these axes, and otherwise null.
inline const GridSearch* if_mapped(const GridSearch* grid_search, std::span<const int> axes) {
  return grid_search != nullptr &&
                 std::ranges::all_of(axes, [grid_search](int axis) { return grid_search->is_mapped(axis); })
             ? grid_search
             : nullptr;
}

}  // namespace warpglass::minimise
