// Compiles the inpainting kernels for CUDA.
#include "compute/device/cuda/launch.cuh"
#include "compute/simulations/imaging/inpaint/inpaint_kernels.h"
#include "compute/simulations/imaging/inpaint/pixel_kernels.h"

template struct warpglass::CudaKernel<apply_harmonic>;
template struct warpglass::CudaKernel<apply_biharmonic>;
template struct warpglass::CudaKernel<hole_weights>;
template struct warpglass::CudaKernel<draw_mask_stroke>;
template struct warpglass::CudaKernel<widen_mask>;
template struct warpglass::CudaKernel<load_pixels>;
template struct warpglass::CudaKernel<store_pixels>;
template struct warpglass::CudaKernel<mark_mask>;
template struct warpglass::CudaKernel<mask_to_field>;
template struct warpglass::CudaKernel<squared_pixel_change>;
