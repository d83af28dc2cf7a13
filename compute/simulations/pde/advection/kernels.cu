// Compiles the advection kernels for CUDA.
#include "compute/device/cuda/launch.cuh"
#include "compute/simulations/pde/advection/advection_kernels.h"

template struct warpglass::CudaKernel<advect_along_axis>;
template struct warpglass::CudaKernel<stop_at_walls>;
