// Compiles the kernels of the patch intersections for CUDA.
#include "compute/device/cuda/launch.cuh"
#include "compute/simulations/geometry/patches/box_kernels.h"
#include "compute/simulations/geometry/patches/pair_kernels.h"

template struct warpglass::CudaKernel<bound_cell_quarters>;
template struct warpglass::CudaKernel<test_cell_pairs>;
template struct warpglass::CudaKernel<keep_surviving_pairs>;
template struct warpglass::CudaKernel<seek_patch_crossings>;
template struct warpglass::CudaKernel<find_boxes_and_cones>;
template struct warpglass::CudaKernel<count_box_overlaps>;
