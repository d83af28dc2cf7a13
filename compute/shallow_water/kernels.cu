#include "compute/finite_volume/march.cuh"
#include "compute/shallow_water/instrument_kernels.h"
#include "compute/shallow_water/tuned.h"

namespace warpglass {

template struct CudaKernel<water_stage>;
template struct CudaKernel<water_rates>;
template struct CudaKernel<make_wave>;
template struct CudaKernel<drop_water>;
template struct CudaKernel<read_gauges>;
template struct CudaKernel<water_field>;

void march_water_on_cuda(Grid grid, Water water, Stage stage, const StageBuffers& buffers) {
  if (water.friction > 0) {
    launch_march(grid, WaterPhysics<true>{water}, stage, buffers);
  } else {
    launch_march(grid, WaterPhysics<false>{water}, stage, buffers);
  }
}

}  // namespace warpglass
