// Instantiates for CUDA the kernels that do not contain the user's formula. NVRTC compiles the rest.
#include "compute/device/cuda/launch.cuh"
#include "compute/simulations/minimise/brute_force/projection_kernels.h"

template struct warpglass::CudaKernel<clear_cells>;
template struct warpglass::CudaKernel<lower_cells>;
template struct warpglass::CudaKernel<pool_lowest>;
