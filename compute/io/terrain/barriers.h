#pragma once

#include <span>

#include "compute/base/geometry.h"

namespace warpglass {

/// Averaging a terrain lowers its thin levees and dams, and taking the highest value makes houses grow over
/// streets. This raises a cell of the averaged `heights` only where water would otherwise pass between two
/// cells at a level at which the `fine` terrain leaves it no way nearby. NaN is a wall in both.
void keep_barriers(std::span<double> heights, Size cells, std::span<const float> fine, Size fine_cells);

}  // namespace warpglass
