#include "compute/device/cuda/launch.cuh"
#include "compute/inspect/front_kernels.h"

template struct warpglass::CudaKernel<mark_fronts>;
