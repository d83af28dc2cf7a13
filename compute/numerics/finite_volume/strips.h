// How the tuned CUDA kernels cut a grid into strips, each of which one warp marches along.
#pragma once

#include "compute/device/launch_log.h"

namespace warpglass {

struct Strips {
  Size blocks;
  int length = 0;  ///< How far a warp marches.
  BlockLayout layout;
};

/// The strips of a 2D grid. Each of a block's `warps` marches up its own strip, and `radius` lanes at each
/// end of a warp only supply their neighbours. `wave_blocks` is how many blocks the GPU runs at once.
Strips strips_2d(Size cells, int radius, int warps, int wave_blocks);

/// In 3D a block's warps take neighbouring rows, and march along z. The layout is that of the middle layer.
Strips strips_3d(Size3 cells, int radius, int warps, int wave_blocks);

}  // namespace warpglass
