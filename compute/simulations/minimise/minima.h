#pragma once

#include "compute/simulations/minimise/problem.h"

namespace warpglass::minimise {

/// Samples, sorted into the minima that they stand for.
struct Grouping {
  std::vector<Sample> minima;   ///< Lowest first.
  std::vector<int> minimum_of;  ///< For each sample; −1 if its value is not finite.
};

/// A sample within a thousandth of the bounds' width of a lower minimum belongs to that one.
Grouping group_minima(const Problem& problem, std::span<const Sample> samples);

/// Of a grid's lowest nodes, lowest first, those that have no lower neighbour. With `ties_too`, an equal one
/// that comes earlier counts as lower.
std::vector<Sample> local_minima(std::span<const Sample> lowest, std::span<const Ruler> rulers,
                                 bool ties_too);

}  // namespace warpglass::minimise
