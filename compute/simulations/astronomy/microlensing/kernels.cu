// Compiles the portable microlensing kernels for CUDA.
#include "compute/device/cuda/launch.cuh"
#include "compute/simulations/astronomy/microlensing/outputs/source_kernels.h"
#include "compute/simulations/astronomy/microlensing/shooting/fast_kernels.h"
#include "compute/simulations/astronomy/microlensing/shooting/map_kernels.h"
#include "compute/simulations/astronomy/microlensing/shooting/tree_kernels.h"

template struct warpglass::CudaKernel<shoot_rays>;
template struct warpglass::CudaKernel<trace_rays>;
template struct warpglass::CudaKernel<shoot_through_tree>;
template struct warpglass::CudaKernel<trace_through_tree>;
template struct warpglass::CudaKernel<shoot_lines>;
template struct warpglass::CudaKernel<shoot_long_lines>;
template struct warpglass::CudaKernel<trace_lines>;
template struct warpglass::CudaKernel<carry_counts>;
template struct warpglass::CudaKernel<add_counts>;
template struct warpglass::CudaKernel<magnification_map>;
template struct warpglass::CudaKernel<magnitude_map>;
template struct warpglass::CudaKernel<count_magnifications>;
template struct warpglass::CudaKernel<source_at_points>;
template struct warpglass::CudaKernel<convolve_map>;
template struct warpglass::CudaKernel<enlarge_map>;
