// Compiles the 3D gas's own kernels for CUDA.
#include "compute/device/cuda/launch.cuh"
#include "compute/simulations/fluids/euler_3d/gas_3d_kernels.h"

template struct warpglass::CudaKernel<fill_ghosts_3d>;
template struct warpglass::CudaKernel<gas_field_3d>;
