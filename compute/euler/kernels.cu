#include "compute/euler/general_kernels.h"
#include "compute/euler/instrument_kernels.h"
#include "compute/euler/tuned.h"
#include "compute/finite_volume/march.cuh"

namespace warpglass {

template struct CudaKernel<gas_stage>;
template struct CudaKernel<minmod_stage>;
template struct CudaKernel<plain_block_stage>;
template struct CudaKernel<weno_stage>;
template struct CudaKernel<draw_obstacle>;
template struct CudaKernel<find_fastest_gas>;
template struct CudaKernel<heat_gas>;
template struct CudaKernel<scale_values>;
template struct CudaKernel<gas_field>;
template struct CudaKernel<gas_gradient_field>;

void march_gas_on_cuda(Grid grid, Gas gas, Stage stage, const StageBuffers& buffers) {
  launch_march(grid, GasPhysics{gas}, stage, buffers);
}

}  // namespace warpglass
