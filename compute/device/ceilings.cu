#include "compute/device/ceiling_kernels.h"
#include "compute/device/cuda/launch.cuh"

template struct warpglass::CudaKernel<repeat_square_roots>;
template struct warpglass::CudaKernel<multiply_and_add_once>;
template struct warpglass::CudaKernel<multiply_and_add_often>;
