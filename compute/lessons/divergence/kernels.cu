// Instantiates for CUDA the per-element kernel that draws the Mandelbrot picture.
#include "compute/device/cuda/launch.cuh"
#include "compute/lessons/divergence/escape_picture.h"

template struct warpglass::CudaKernel<draw_escapes>;
