#include "compute/numerics/finite_volume/march_cpu.h"
#include "compute/simulations/fluids/euler/tuned.h"

namespace warpglass::euler {

void march_gas_on_cpu(Grid grid, Gas gas, Stage stage, const StageBuffers& buffers) {
  cpu::march(grid, GasPhysics{gas}, stage, buffers);
}

}  // namespace warpglass::euler
