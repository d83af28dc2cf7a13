// Apart from the solver, since these kernels are slow to compile.
#pragma once

#include "compute/euler/general_kernels.h"
#include "compute/finite_volume/grid_settings.h"
#include "compute/finite_volume/stage_buffers.h"

namespace warpglass {

void run_general_stage(Scheme scheme, Grid grid, Gas gas, Recipe recipe, const Buffer<float>& solids,
                       const StageBuffers& buffers, Buffer<unsigned>& rates);

}  // namespace warpglass
