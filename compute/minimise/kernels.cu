#include "compute/device/cuda/launch.cuh"
#include "compute/minimise/lattice_kernels.h"

template struct warpglass::CudaKernel<fold_columns>;
