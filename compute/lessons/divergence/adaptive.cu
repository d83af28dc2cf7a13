// Dynamic parallelism: kernels that launch kernels, with no visit to the host.
#include "compute/lessons/divergence/adaptive.h"

namespace warpglass::lessons {
namespace {

constexpr int block_threads = 256;

struct Tile {
  int x, y, side;
};

/// Pixels `first`, `first + step` and so on. With `known` below zero, each is computed.
__device__ void paint(Square square, Tile tile, int known, int first, int step, int* turns) {
  for (int i = first; i < tile.side * tile.side; i += step) {
    // A warp takes 8 × 4 pixels, which differ less than 32 in a row do.
    const int pixel = pixel_of_item(ORDER_TILES, tile.side, i);
    const int x = tile.x + pixel % tile.side;
    const int y = tile.y + pixel / tile.side;
    turns[y * square.side + x] = known >= 0 ? known : escape_turns(square, x, y);
  }
}

__global__ void paint_tile(Square square, Tile tile, int* turns) {
  paint(square, tile, -1, static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x),
        static_cast<int>(gridDim.x * blockDim.x), turns);
}

/// The set is connected, so a tile whose whole border takes the same number of turns can be filled with it.
/// Any other launches more work, here on the GPU. A parent cannot wait for its children, and has no need to.
__global__ void examine_tiles(Square square, Tile whole, [[maybe_unused]] bool may_split, int* turns) {
  const int side = whole.side / static_cast<int>(gridDim.x);
  const Tile tile{whole.x + static_cast<int>(blockIdx.x) * side,
                  whole.y + static_cast<int>(blockIdx.y) * side, side};
  const int thread = static_cast<int>(threadIdx.x);

  __shared__ int corner;
  int own = -1;
  bool differs = false;
  for (int i = thread; i < 4 * side; i += block_threads) {
    const int along = i % side;
    const int edge = i / side % 2 * (side - 1);
    const int found = i < 2 * side ? escape_turns(square, tile.x + along, tile.y + edge)
                                   : escape_turns(square, tile.x + edge, tile.y + along);
    differs = differs || (own >= 0 && found != own);
    own = found;
  }
  if (thread == 0) corner = own;
  __syncthreads();
  if (__syncthreads_or(static_cast<int>(differs || (own >= 0 && own != corner))) == 0)
    return paint(square, tile, corner, thread, block_threads, turns);

  bool refused = false;  // NOLINT(misc-const-correctness)
  // clang-tidy cannot read a launch from the device.
#ifndef __clang__
  if (thread == 0) {
    if (may_split) {
      examine_tiles<<<dim3(tile_split, tile_split), block_threads, 0, cudaStreamFireAndForget>>>(
          square, tile, false, turns);
    } else {
      paint_tile<<<max(side * side / block_threads, 1), block_threads, 0, cudaStreamFireAndForget>>>(
          square, tile, turns);
    }
    refused = cudaGetLastError() != cudaSuccess;
  }
#endif
  // Only so many launches can be waiting. Past that, the block does the work itself.
  if (__syncthreads_or(static_cast<int>(refused)) != 0) paint(square, tile, -1, thread, block_threads, turns);
}

}  // namespace

int queue_adaptive_escapes(CUstream_st* stream, Square square, int* turns) {
  examine_tiles<<<dim3(first_tiles, first_tiles), block_threads, 0, stream>>>(square, {0, 0, square.side},
                                                                              true, turns);
  return cudaGetLastError();
}

}  // namespace warpglass::lessons
