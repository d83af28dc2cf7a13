#include "compute/finite_volume/march.cuh"
#include "compute/shallow_water/flood_kernels.h"
#include "compute/shallow_water/instrument_kernels.h"
#include "compute/shallow_water/side_kernels.h"
#include "compute/shallow_water/tuned.h"

namespace warpglass {

template struct CudaKernel<water_stage>;
template struct CudaKernel<find_fastest_water>;
template struct CudaKernel<make_wave>;
template struct CudaKernel<drive_sides>;
template struct CudaKernel<brush_water>;
template struct CudaKernel<record_flood>;
template struct CudaKernel<flood_field>;
template struct CudaKernel<read_gauges>;
template struct CudaKernel<water_field>;

void march_water_on_cuda(Grid grid, Water water, Stage stage, const StageBuffers& buffers) {
  with_water_physics(water, [&](auto physics) { launch_march(grid, physics, stage, buffers); });
}

}  // namespace warpglass
