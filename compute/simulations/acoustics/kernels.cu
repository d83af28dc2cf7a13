// Compiles the acoustics kernels for CUDA.
#include "compute/device/cuda/launch.cuh"
#include "compute/simulations/acoustics/beam_kernels.h"

template struct warpglass::CudaKernel<sound_speed_map>;
template struct warpglass::CudaKernel<trace_sound_rays>;
template struct warpglass::CudaKernel<count_caustics>;
template struct warpglass::CudaKernel<sum_hat_beams>;
template struct warpglass::CudaKernel<transmission_loss_map>;
