#include "compute/device/cuda/launch.cuh"
#include "compute/lessons/divergence/escape_kernels.h"

template struct warpglass::CudaKernel<draw_escapes>;
