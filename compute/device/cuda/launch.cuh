// How CUDA runs a portable kernel: one thread an item.
#pragma once

#include "compute/device/cuda/logged_launch.h"
#include "compute/device/launch.h"

namespace warpglass {

__host__ __device__ constexpr int blocks_for(int items, int block) { return (items + block - 1) / block; }

/// Blocks are numbered along x alone, where CUDA allows 2³¹ of them; along y it allows only 65,535.
template <auto Kernel, class... Arguments>
__global__ void run_items(int columns, int rows, unsigned blocks_across, BlockStamp* stamps,
                          Arguments... arguments) {
  const Stamper stamper(stamps);
  const auto x = static_cast<int>(blockIdx.x % blocks_across * blockDim.x + threadIdx.x);
  const auto y = static_cast<int>(blockIdx.x / blocks_across * blockDim.y + threadIdx.y);
  if (x < columns && y < rows) Kernel(ThreadIndex{x, y}, arguments...);
}

template <auto Kernel, class... Arguments>
void CudaKernel<Kernel, void (*)(ThreadIndex, Arguments...)>::launch(Device& device, Size items,
                                                                     Arguments... arguments) {
  const BlockLayout layout = plain_layout(items, BlockShape::for_items(items));
  auto* const kernel = run_items<Kernel, Arguments...>;
  launch_on_cuda(device, kernel, {kernel_name<Kernel>(), layout}, [&](BlockStamp* stamps) {
    kernel<<<layout.blocks, dim3(layout.block.x, layout.block.y), 0, cuda_stream(device)>>>(
        items.x, items.y, blocks_for(items.x, layout.block.x), stamps, arguments...);
  });
}

}  // namespace warpglass
