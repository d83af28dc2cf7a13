// How CUDA runs a portable kernel: one thread an item.
#pragma once

#include "compute/device/cuda/cuda_device.h"
#include "compute/device/launch.h"

namespace warpglass {

inline constexpr int warp_size = 32;

__host__ __device__ constexpr int blocks_for(int items, int block) { return (items + block - 1) / block; }

/// Blocks are numbered along x alone, where CUDA allows 2³¹ of them; along y it allows only 65,535.
template <auto Kernel, class... Arguments>
__global__ void run_items(int columns, int rows, unsigned blocks_across, Arguments... arguments) {
  const auto x = static_cast<int>(blockIdx.x % blocks_across * blockDim.x + threadIdx.x);
  const auto y = static_cast<int>(blockIdx.x / blocks_across * blockDim.y + threadIdx.y);
  if (x < columns && y < rows) Kernel(Item{x, y}, arguments...);
}

template <auto Kernel, class... Arguments>
void CudaKernel<Kernel, void (*)(Item, Arguments...)>::launch(Device& device, Size items,
                                                              Arguments... arguments) {
  // A warp lies along x, so that its loads coalesce.
  const Size block = items.y == 1 ? Size{256, 1} : Size{warp_size, 8};
  const unsigned across = blocks_for(items.x, block.x);
  const unsigned blocks = across * blocks_for(items.y, block.y);
  run_items<Kernel>
      <<<blocks, dim3(block.x, block.y), 0, cuda_stream(device)>>>(items.x, items.y, across, arguments...);
  check_cuda(cudaGetLastError(), kernel_name<Kernel>());
}

}  // namespace warpglass
