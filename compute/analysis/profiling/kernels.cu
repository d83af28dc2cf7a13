// Instantiates the kernel that marks fronts for CUDA.
#include "compute/analysis/profiling/front_kernels.h"
#include "compute/device/cuda/launch.cuh"

template struct warpglass::CudaKernel<mark_fronts>;
