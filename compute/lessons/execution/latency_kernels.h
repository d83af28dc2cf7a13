// Two copies that differ in how many loads each warp has in flight. Each uses a grid-stride loop, so the
// size of the launch decides how many warps an SM holds.
#pragma once

/// A warp asks for a word, and can do nothing until it comes. Only other warps keep the memory busy
/// meanwhile.
__global__ void copy_one_at_a_time(int count, const float* from, float* to) {
#pragma unroll 1
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) to[i] = from[i];
}

/// A warp asks for four words before it needs any, so a quarter as many warps hide the same latency. `count`
/// is a multiple of 4.
__global__ void copy_four_at_a_time(int count, const float* from, float* to) {
#pragma unroll 1
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count / 4; i += gridDim.x * blockDim.x) {
    float words[4];
#pragma unroll
    for (int k = 0; k < 4; ++k) words[k] = from[i + k * (count / 4)];
#pragma unroll
    for (int k = 0; k < 4; ++k) to[i + k * (count / 4)] = words[k];
  }
}
