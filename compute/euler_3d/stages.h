#pragma once

#include "compute/euler_3d/general_kernels.h"
#include "compute/finite_volume/grid_settings.h"
#include "compute/finite_volume/stage_buffers.h"

namespace warpglass {

inline Size items_of(Block block) { return {block.columns, block.rows * block.layers}; }

/// plain_block_stage, as a marching kernel.
void march_block_on_cuda(Block block, Gas gas, Stage stage, const StageBuffers& buffers);

/// One pass of the general stage. Apart from the solver, since these kernels are slow to compile.
void run_pass(Scheme scheme, Block block, Gas gas, Pass pass, const Buffer<float>& solids,
              const StageBuffers& buffers, Buffer<float>& changes);

}  // namespace warpglass
