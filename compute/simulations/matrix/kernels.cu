// Instantiates the per-element matrix kernels for CUDA.
#include "compute/device/cuda/launch.cuh"
#include "compute/simulations/matrix/matrix_kernels.h"

template struct warpglass::CudaKernel<multiply_naively>;
template struct warpglass::CudaKernel<multiply_coalesced>;
template struct warpglass::CudaKernel<sample_matrix>;
