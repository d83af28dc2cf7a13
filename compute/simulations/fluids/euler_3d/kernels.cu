#include "compute/device/cuda/launch.cuh"
#include "compute/simulations/fluids/euler_3d/block_kernels.h"

template struct warpglass::CudaKernel<fill_block_ghosts>;
template struct warpglass::CudaKernel<block_field>;
