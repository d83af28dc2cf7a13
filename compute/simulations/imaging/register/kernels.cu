// Compiles the kernels of registration for CUDA.
#include "compute/device/cuda/launch.cuh"
#include "compute/simulations/imaging/register/fit_kernels.h"
#include "compute/simulations/imaging/register/output_kernels.h"

template struct warpglass::CudaKernel<warp_picture>;
template struct warpglass::CudaKernel<halve_picture>;
template struct warpglass::CudaKernel<stretch_contrast>;
template struct warpglass::CudaKernel<add_strip_sums>;
template struct warpglass::CudaKernel<sum_picture_moments>;
template struct warpglass::CudaKernel<subtract_pictures>;
template struct warpglass::CudaKernel<count_joint_histogram>;
template struct warpglass::CudaKernel<look_up_residuals>;
template struct warpglass::CudaKernel<score_transforms>;
template struct warpglass::CudaKernel<sum_edge_products>;
template struct warpglass::CudaKernel<sum_normal_equations>;
template struct warpglass::CudaKernel<add_demons_force>;
template struct warpglass::CudaKernel<smooth_displacement>;
template struct warpglass::CudaKernel<refine_displacement>;
template struct warpglass::CudaKernel<map_pixels_forwards>;
template struct warpglass::CudaKernel<map_pixels_backwards>;
template struct warpglass::CudaKernel<find_warp_jacobian>;
template struct warpglass::CudaKernel<draw_picture_chequerboard>;
template struct warpglass::CudaKernel<draw_deformed_grid>;
template struct warpglass::CudaKernel<resample_colours>;
