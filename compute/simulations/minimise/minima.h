// Reduces the many points at which a search ends to a list of distinct minima.
#pragma once

#include "compute/simulations/minimise/problem/problem.h"

namespace warpglass::minimise {

/// Samples, clustered by the minimum that each has reached.
struct Clusters {
  std::vector<Sample> minima;   ///< Lowest first.
  std::vector<int> minimum_of;  ///< Each sample's index in `minima`; −1 if its value is not finite.
};

/// A sample joins a lower minimum that is within a thousandth of the bounds' width along every axis.
Clusters cluster_minima(const Problem& problem, std::span<const Sample> samples);

/// Takes a grid's lowest nodes, sorted by value, and returns those that have no lower neighbour. With
/// `breaks_ties`, an equal neighbour that comes earlier counts as lower.
std::vector<Sample> local_minima(std::span<const Sample> lowest, std::span<const GridAxis> grid_axes,
                                 bool breaks_ties);

}  // namespace warpglass::minimise
