#include "compute/advection/advection_kernels.h"
#include "compute/device/cuda/launch.cuh"

template struct warpglass::CudaKernel<carry_along>;
template struct warpglass::CudaKernel<stop_at_walls>;
