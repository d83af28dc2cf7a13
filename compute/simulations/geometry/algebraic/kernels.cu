// Compiles for CUDA the kernels of algebraic surfaces that do not depend on the formula.
#include "compute/device/cuda/launch.cuh"
#include "compute/simulations/geometry/algebraic/picture_kernels.h"

template struct warpglass::CudaKernel<aim_camera_rays>;
template struct warpglass::CudaKernel<aim_shadow_rays>;
template struct warpglass::CudaKernel<shade_surface>;
template struct warpglass::CudaKernel<flag_jagged_pixels>;
template struct warpglass::CudaKernel<store_depths>;
