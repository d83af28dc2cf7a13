// The Mandelbrot set by dynamic parallelism. It is compiled apart, since it needs a link step on the device.
#pragma once

#include "compute/lessons/divergence/escape_picture.h"

struct CUstream_st;

namespace warpglass::lessons {

/// The picture starts as this many tiles a side. A tile whose border is not all alike is cut into
/// `tile_split` a side, once; after that its pixels are computed one by one.
inline constexpr int first_tiles = 16;
inline constexpr int tile_split = 4;

/// Launches the first level of tiles, and gives a cudaError_t.
int queue_adaptive_escapes(CUstream_st* stream, Square square, int* iterations);

}  // namespace warpglass::lessons
