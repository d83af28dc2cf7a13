// Compiles the gas's portable kernels for CUDA.
#include "compute/device/cuda/launch.cuh"
#include "compute/simulations/fluids/euler/kernels/field_kernels.h"
#include "compute/simulations/fluids/euler/kernels/general_kernels.h"

template struct warpglass::CudaKernel<gas_stage>;
template struct warpglass::CudaKernel<minmod_stage>;
template struct warpglass::CudaKernel<plain_stage_3d>;
template struct warpglass::CudaKernel<weno_stage>;
template struct warpglass::CudaKernel<draw_obstacle>;
template struct warpglass::CudaKernel<find_max_gas_rate>;
template struct warpglass::CudaKernel<heat_gas>;
template struct warpglass::CudaKernel<scale_values>;
template struct warpglass::CudaKernel<gas_field>;
template struct warpglass::CudaKernel<gas_gradient_field>;
