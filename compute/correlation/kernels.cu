#include "compute/correlation/pair_kernels.h"
#include "compute/device/cuda/launch.cuh"

template struct warpglass::CudaKernel<count_pairs_plainly>;
