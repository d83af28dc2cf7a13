// Arrows that show a 2D flow's velocity, on a coarse lattice.
#pragma once

#include <functional>

#include "compute/data/shapes.h"
#include "compute/device/buffer.h"

namespace warpglass {

/// Draws `count` arrows along the longer side. The fastest tenth of them get the full length. `sample` must
/// write u and v for each point of a lattice of that size, whose points are at the centres of its cells.
void add_flow_arrows(Shapes& shapes, Device& device, Rectangle extent, int count,
                     const std::function<void(Size, Buffer<float>&)>& sample);

}  // namespace warpglass
