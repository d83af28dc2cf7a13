// Compiles the heat kernel for CUDA.
#include "compute/device/cuda/launch.cuh"
#include "compute/simulations/pde/heat/heat_kernels.h"

template struct warpglass::CudaKernel<conduct_heat>;
