// Compiles the kernels for ghost cells, flow arrows and the clock for CUDA.
#include "compute/device/cuda/launch.cuh"
#include "compute/numerics/finite_volume/clock_kernels.h"

template struct warpglass::CudaKernel<fill_ghosts>;
template struct warpglass::CudaKernel<reset_fixed_ghosts>;
template struct warpglass::CudaKernel<fill_scalar_ghosts>;
template struct warpglass::CudaKernel<sample_velocities>;
template struct warpglass::CudaKernel<start_step>;
template struct warpglass::CudaKernel<start_step_with_ghosts>;
