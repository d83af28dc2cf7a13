// Has nvcc compile the per-element kernels that draw the bodies. Those that move them are compiled at run
// time.
#include "compute/device/cuda/launch.cuh"
#include "compute/simulations/astronomy/nbody/point_kernels.h"

template struct warpglass::CudaKernel<bodies_to_vertices>;
template struct warpglass::CudaKernel<set_vertex_values>;
template struct warpglass::CudaKernel<gather_trails>;
