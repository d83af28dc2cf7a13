#pragma once

#include "compute/euler/gas_kernels.h"
#include "compute/finite_volume/stage_buffers.h"

namespace warpglass {

/// gas_stage, as a marching CUDA kernel.
void march_gas(Grid grid, Gas gas, Stage stage, const StageBuffers& buffers);

}  // namespace warpglass
