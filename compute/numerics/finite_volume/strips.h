// How the marching kernels cut a grid into strips.
#pragma once

#include "compute/device/launch_log.h"

namespace warpglass {

struct Strips {
  Size blocks;
  int length = 0;  ///< How far a warp marches.
  BlockLayout layout;
};

/// Each of a block's `warps` marches up its own strip, and `reach` lanes at each end only supply their
/// neighbours. `wave` is how many blocks the GPU runs at once.
Strips flat_strips(Size cells, int reach, int warps, int wave);

/// In 3D a block's warps take neighbouring rows, and march along z. The layout is that of the middle layer.
Strips solid_strips(Size3 cells, int reach, int warps, int wave);

}  // namespace warpglass
