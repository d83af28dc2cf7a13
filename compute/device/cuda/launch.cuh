// How CUDA runs a per-element kernel: a __global__ function works out each thread's index, and calls it.
#pragma once

#include "compute/device/cuda/logged_launch.h"
#include "compute/device/launch.h"

namespace warpglass {

__host__ __device__ constexpr int blocks_for(int threads, int block_size) {
  return (threads + block_size - 1) / block_size;
}

/// Blocks are numbered along x alone, where CUDA allows 2³¹ of them; along y it allows only 65,535.
template <auto Kernel, class... Arguments>
__global__ void run_threads(int columns, int rows, unsigned blocks_across, BlockStamp* stamps,
                            Arguments... arguments) {
  const Stamper stamper(stamps);
  const auto x = static_cast<int>(blockIdx.x % blocks_across * blockDim.x + threadIdx.x);
  const auto y = static_cast<int>(blockIdx.x / blocks_across * blockDim.y + threadIdx.y);
  if (x < columns && y < rows) Kernel(ThreadIndex{x, y}, arguments...);
}

template <auto Kernel, class... Arguments>
void CudaKernel<Kernel, void (*)(ThreadIndex, Arguments...)>::launch(Device& device, Size threads,
                                                                     Arguments... arguments) {
  const BlockLayout layout = plain_layout(threads, BlockShape::for_grid(threads));
  auto* const kernel = run_threads<Kernel, Arguments...>;
  launch_on_cuda(device, kernel, {kernel_name<Kernel>(), layout}, [&](BlockStamp* stamps) {
    kernel<<<layout.blocks, dim3(layout.block.x, layout.block.y), 0, cuda_stream(device)>>>(
        threads.x, threads.y, blocks_for(threads.x, layout.block.x), stamps, arguments...);
  });
}

/// `rows` counts those of every layer, and `layer_rows` those of one.
template <auto Kernel, class... Arguments>
__global__ void run_threads_3d(int columns, int rows, unsigned layer_rows, unsigned blocks_across,
                               BlockStamp* stamps, Arguments... arguments) {
  const Stamper stamper(stamps);
  const auto x = static_cast<int>(blockIdx.x % blocks_across * blockDim.x + threadIdx.x);
  const unsigned row = blockIdx.x / blocks_across * blockDim.y + threadIdx.y;
  const auto y = static_cast<int>(row);
  if (x < columns && y < rows)
    Kernel(ThreadIndex3{x, static_cast<int>(row % layer_rows), static_cast<int>(row / layer_rows)},
           arguments...);
}

template <auto Kernel, class... Arguments>
void CudaKernel<Kernel, void (*)(ThreadIndex3, Arguments...)>::launch(Device& device, Size3 threads,
                                                                      Arguments... arguments) {
  const Size stacked = stacked_layers(threads);
  const BlockLayout layout = plain_layout(stacked, BlockShape::for_grid(stacked));
  auto* const kernel = run_threads_3d<Kernel, Arguments...>;
  launch_on_cuda(device, kernel, {kernel_name<Kernel>(), layout}, [&](BlockStamp* stamps) {
    kernel<<<layout.blocks, dim3(layout.block.x, layout.block.y), 0, cuda_stream(device)>>>(
        stacked.x, stacked.y, threads.y, blocks_for(stacked.x, layout.block.x), stamps, arguments...);
  });
}

}  // namespace warpglass
