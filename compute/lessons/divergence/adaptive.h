#pragma once

#include "compute/lessons/divergence/escape_kernels.h"

struct CUstream_st;

namespace warpglass::lessons {

/// The picture starts as this many tiles a side. A tile whose border is not all alike is cut into
/// `tile_split` a side, once; after that its pixels are computed one by one.
inline constexpr int first_tiles = 16;
inline constexpr int tile_split = 4;

/// Gives a cudaError_t.
int queue_adaptive_escapes(CUstream_st* stream, Square square, int* turns);

}  // namespace warpglass::lessons
