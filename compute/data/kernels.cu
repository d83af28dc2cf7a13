// Has nvcc compile this folder's per-element kernels.
#include "compute/data/blend_kernels.h"
#include "compute/device/cuda/launch.cuh"

template struct warpglass::CudaKernel<blend_fields>;
