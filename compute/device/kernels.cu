// Has nvcc compile the device layer's own per-element kernels.
#include "compute/device/ceiling_kernels.h"
#include "compute/device/cuda/launch.cuh"
#include "compute/device/primitives/primitive_kernels.h"
#include "compute/device/test_kernels.h"

template struct warpglass::CudaKernel<repeat_square_roots>;
template struct warpglass::CudaKernel<multiply_and_add_once>;
template struct warpglass::CudaKernel<multiply_and_add_often>;
template struct warpglass::CudaKernel<floats_to_keys>;
template struct warpglass::CudaKernel<keys_to_floats>;
template struct warpglass::CudaKernel<gather_words>;
template struct warpglass::CudaKernel<add_thread_index>;
