// Dynamic parallelism: kernels that launch kernels, with no visit to the host.
#include "compute/lessons/divergence/adaptive.h"

namespace warpglass::lessons {
namespace {

constexpr int block_threads = 256;

struct Tile {
  int x, y, side;
};

/// Writes pixels `first`, `first + step` and so on of a tile. They all get the value `known`, or are computed
/// if that is negative.
__device__ void paint(Square square, Tile tile, int known, int first, int step, int* iterations) {
  for (int i = first; i < tile.side * tile.side; i += step) {
    // A warp takes 8 × 4 pixels, which differ less than 32 in a row do.
    const int pixel = pixel_of_thread(ORDER_TILES, tile.side, i);
    const int x = tile.x + pixel % tile.side;
    const int y = tile.y + pixel / tile.side;
    iterations[y * square.side + x] = known >= 0 ? known : escape_iterations(square, x, y);
  }
}

__global__ void paint_tile(Square square, Tile tile, int* iterations) {
  paint(square, tile, -1, static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x),
        static_cast<int>(gridDim.x * blockDim.x), iterations);
}

/// The set is connected, so a tile whose whole border takes the same number of iterations can be filled with
/// that number. Any other tile launches more work, here on the GPU. A parent cannot wait for its children,
/// and has no need to.
__global__ void examine_tiles(Square square, Tile whole, [[maybe_unused]] bool may_split, int* iterations) {
  const int side = whole.side / static_cast<int>(gridDim.x);
  const Tile tile{whole.x + static_cast<int>(blockIdx.x) * side,
                  whole.y + static_cast<int>(blockIdx.y) * side, side};
  const int tid = static_cast<int>(threadIdx.x);

  __shared__ int corner;
  int last_count = -1;
  bool differs = false;
  for (int i = tid; i < 4 * side; i += block_threads) {
    const int along = i % side;
    const int edge = i / side % 2 * (side - 1);
    const int found = i < 2 * side ? escape_iterations(square, tile.x + along, tile.y + edge)
                                   : escape_iterations(square, tile.x + edge, tile.y + along);
    differs = differs || (last_count >= 0 && found != last_count);
    last_count = found;
  }
  if (tid == 0) corner = last_count;
  __syncthreads();
  if (__syncthreads_or(static_cast<int>(differs || (last_count >= 0 && last_count != corner))) == 0)
    return paint(square, tile, corner, tid, block_threads, iterations);

  bool refused = false;  // NOLINT(misc-const-correctness)
  // clang-tidy cannot read a launch from the device.
#ifndef __clang__
  if (tid == 0) {
    if (may_split) {
      examine_tiles<<<dim3(tile_split, tile_split), block_threads, 0, cudaStreamFireAndForget>>>(
          square, tile, false, iterations);
    } else {
      paint_tile<<<max(side * side / block_threads, 1), block_threads, 0, cudaStreamFireAndForget>>>(
          square, tile, iterations);
    }
    refused = cudaGetLastError() != cudaSuccess;
  }
#endif
  // Only so many launches can be waiting. Past that, the block does the work itself.
  if (__syncthreads_or(static_cast<int>(refused)) != 0)
    paint(square, tile, -1, tid, block_threads, iterations);
}

}  // namespace

int queue_adaptive_escapes(CUstream_st* stream, Square square, int* iterations) {
  examine_tiles<<<dim3(first_tiles, first_tiles), block_threads, 0, stream>>>(square, {0, 0, square.side},
                                                                              true, iterations);
  return cudaGetLastError();
}

}  // namespace warpglass::lessons
