// Gives the host the Mandelbrot lesson's arithmetic, and draws the picture on show with it. That takes a
// per-element kernel, since the picture must also appear on a machine with no GPU.
#pragma once

#include "compute/device/portable.h"

#define WITHOUT_KERNEL
#include "compute/lessons/divergence/mandelbrot_kernels.h"

__device__ inline void draw_escapes(ThreadIndex thread, Square square, float* iterations) {
  iterations[thread.y * square.side + thread.x] = (float)escape_iterations(square, thread.x, thread.y);
}
