// Has nvcc compile the kernel that marks shorelines and shocks.
#include "compute/analysis/profiling/front_kernels.h"
#include "compute/device/cuda/launch.cuh"

template struct warpglass::CudaKernel<mark_fronts>;
