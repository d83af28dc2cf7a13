#include "compute/finite_volume/march_cpu.h"
#include "compute/shallow_water/tuned.h"

namespace warpglass {

void march_water_on_cpu(Grid grid, Water water, Stage stage, const StageBuffers& buffers) {
  if (water.friction > 0) {
    cpu::march(grid, WaterPhysics<true>{water}, stage, buffers);
  } else {
    cpu::march(grid, WaterPhysics<false>{water}, stage, buffers);
  }
}

}  // namespace warpglass
