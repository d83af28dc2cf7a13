#include "compute/numerics/finite_volume/march.cuh"
#include "compute/simulations/fluids/euler/general_kernels.h"
#include "compute/simulations/fluids/euler/instrument_kernels.h"
#include "compute/simulations/fluids/euler/tuned.h"

template struct warpglass::CudaKernel<gas_stage>;
template struct warpglass::CudaKernel<minmod_stage>;
template struct warpglass::CudaKernel<plain_block_stage>;
template struct warpglass::CudaKernel<weno_stage>;
template struct warpglass::CudaKernel<draw_obstacle>;
template struct warpglass::CudaKernel<find_fastest_gas>;
template struct warpglass::CudaKernel<heat_gas>;
template struct warpglass::CudaKernel<scale_values>;
template struct warpglass::CudaKernel<gas_field>;
template struct warpglass::CudaKernel<gas_gradient_field>;

namespace warpglass::euler {

void march_gas_on_cuda(Grid grid, Gas gas, Stage stage, const StageBuffers& buffers) {
  launch_march(grid, GasPhysics{gas}, stage, buffers);
}

}  // namespace warpglass::euler
