#pragma once

#include "compute/finite_volume/stage_buffers.h"
#include "compute/shallow_water/water_kernels.h"

namespace warpglass {

/// water_stage, as a marching CUDA kernel.
void march_water(Grid grid, Water water, Stage stage, const StageBuffers& buffers);

}  // namespace warpglass
