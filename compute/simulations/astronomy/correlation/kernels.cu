// Compiles the portable pair kernel for CUDA.
#include "compute/device/cuda/launch.cuh"
#include "compute/simulations/astronomy/correlation/pair_kernels.h"

template struct warpglass::CudaKernel<count_pairs_plain>;
