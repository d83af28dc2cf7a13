// Instantiates the measuring kernels for CUDA.
#include "compute/analysis/measure/measure_kernels.h"
#include "compute/device/cuda/launch.cuh"

template struct warpglass::CudaKernel<average_cells>;
template struct warpglass::CudaKernel<subtract_fields>;
template struct warpglass::CudaKernel<raise_magnitudes>;
template struct warpglass::CudaKernel<count_in_bins>;
template struct warpglass::CudaKernel<gather_cells>;
