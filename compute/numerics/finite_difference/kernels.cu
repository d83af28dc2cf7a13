// Compiles the kernels that all stencil solvers share for CUDA.
#include "compute/device/cuda/launch.cuh"
#include "compute/numerics/finite_difference/stencil_kernels.h"

template struct warpglass::CudaKernel<paint>;
template struct warpglass::CudaKernel<plane_to_field>;
