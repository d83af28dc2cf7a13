// Compiles the wave kernels for CUDA.
#include "compute/device/cuda/launch.cuh"
#include "compute/simulations/pde/wave/wave_kernels.h"

template struct warpglass::CudaKernel<move_membrane>;
template struct warpglass::CudaKernel<pin_membrane>;
