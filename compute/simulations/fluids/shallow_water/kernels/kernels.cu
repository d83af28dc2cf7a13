// Compiles the portable shallow-water kernels for CUDA.
#include "compute/device/cuda/launch.cuh"
#include "compute/simulations/fluids/shallow_water/kernels/boundary_kernels.h"
#include "compute/simulations/fluids/shallow_water/kernels/field_kernels.h"

template struct warpglass::CudaKernel<water_stage>;
template struct warpglass::CudaKernel<water_stage_in_wet_tiles>;
template struct warpglass::CudaKernel<scan_water_tiles>;
template struct warpglass::CudaKernel<count_discharges>;
template struct warpglass::CudaKernel<start_water_step>;
template struct warpglass::CudaKernel<sum_rain>;
template struct warpglass::CudaKernel<pour_sources>;
template struct warpglass::CudaKernel<fill_water_ghosts>;
template struct warpglass::CudaKernel<copy_far_field>;
template struct warpglass::CudaKernel<advance_far_field>;
template struct warpglass::CudaKernel<brush_water>;
template struct warpglass::CudaKernel<take_readings>;
template struct warpglass::CudaKernel<sum_depths>;
template struct warpglass::CudaKernel<water_field>;
template struct warpglass::CudaKernel<flood_field>;
