#include "compute/device/cuda/launch.cuh"
#include "compute/simulations/pde/advection/advection_kernels.h"

template struct warpglass::CudaKernel<carry_along>;
template struct warpglass::CudaKernel<stop_at_walls>;
