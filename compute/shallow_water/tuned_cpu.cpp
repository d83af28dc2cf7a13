#include "compute/finite_volume/march_cpu.h"
#include "compute/shallow_water/tuned.h"

namespace warpglass {

void march_water_on_cpu(Grid grid, Water water, Stage stage, const StageBuffers& buffers) {
  with_water_physics(water, [&](auto physics) { cpu::march(grid, physics, stage, buffers); });
}

}  // namespace warpglass
