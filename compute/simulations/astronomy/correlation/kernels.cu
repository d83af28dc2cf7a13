// Compiles the portable kernels of the galaxy statistics for CUDA.
#include "compute/device/cuda/launch.cuh"
#include "compute/simulations/astronomy/correlation/neighbours/nearest_kernels.h"
#include "compute/simulations/astronomy/correlation/pairs/plain_pair_kernels.h"
#include "compute/simulations/astronomy/correlation/triangles/triangle_kernels.h"

template struct warpglass::CudaKernel<count_pairs_plain>;
template struct warpglass::CudaKernel<count_triangles>;
template struct warpglass::CudaKernel<find_nearest>;
