#include "compute/euler/tuned.h"
#include "compute/finite_volume/march_cpu.h"

namespace warpglass {

void march_gas_on_cpu(Grid grid, Gas gas, Stage stage, const StageBuffers& buffers) {
  cpu::march(grid, GasPhysics{gas}, stage, buffers);
}

}  // namespace warpglass
