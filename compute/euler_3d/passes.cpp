#include "compute/device/launch.h"
#include "compute/euler_3d/stages.h"

namespace warpglass {

void run_pass(Scheme scheme, Block block, Gas gas, Pass pass, const Buffer<float>& solids,
              const StageBuffers& buffers, Buffer<float>& changes) {
  const auto run = [&]<auto Kernel>() {
    launch<Kernel>(changes.device(), items_of(block), block, gas, pass, *buffers.clock, solids, *buffers.from,
                   changes);
  };
  if (scheme == Scheme::weno5) return run.operator()<weno5_pass>();
  if (scheme == Scheme::cweno) return run.operator()<cweno_pass>();
  run.operator()<minmod_pass>();
}

}  // namespace warpglass
