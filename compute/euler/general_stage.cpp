#include "compute/euler/general_stage.h"

#include "compute/device/launch.h"

namespace warpglass {

void run_general_stage(Scheme scheme, Grid grid, Gas gas, Recipe recipe, const Buffer<float>& solids,
                       const StageBuffers& buffers, Buffer<unsigned>& rates) {
  const auto run = [&]<auto Kernel>() {
    launch<Kernel>(rates.device(), {grid.columns, grid.rows}, grid, gas, recipe, *buffers.clock, solids,
                   *buffers.first, *buffers.from, *buffers.to, rates);
  };
  if (scheme == Scheme::weno5) return run.operator()<weno5_stage>();
  if (scheme == Scheme::cweno) return run.operator()<cweno_stage>();
  run.operator()<minmod_stage>();
}

}  // namespace warpglass
