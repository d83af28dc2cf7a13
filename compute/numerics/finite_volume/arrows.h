#pragma once

#include "compute/data/snapshot.h"
#include "compute/numerics/domain.h"
#include "compute/numerics/grid_kernels.h"

namespace warpglass {

/// Arrows of the velocity, `count` along the longer side. The fastest tenth are as long as they can be.
void add_flow_arrows(Shapes& shapes, const Domain& domain, Grid grid, const Buffer<float>& state, int count);

}  // namespace warpglass
