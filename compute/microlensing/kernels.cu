#include "compute/device/cuda/launch.cuh"
#include "compute/microlensing/tuned.h"

namespace warpglass {

template struct CudaKernel<shoot_rays>;
template struct CudaKernel<magnification_map>;

namespace {

constexpr int block_threads = 256;
constexpr int rays_per_thread = 8;

/// A pair costs seven instructions, and its reciprocal keeps a special-function unit busy for as long as
/// eight take to issue. That leaves no room for a load and a loop test in every pair. So the block
/// stages stars in shared memory, and each thread uses a star on eight rays before loading the next.
__global__ void __launch_bounds__(block_threads)
    shoot_tiled(Shooting shooting, int first_pass, const Star* __restrict__ stars, int star_count,
                unsigned* counts) {
  __shared__ __align__(16) Star staged[block_threads];
  const int thread = static_cast<int>(threadIdx.x);
  const int first_tile = static_cast<int>(blockIdx.x) * block_threads * rays_per_thread + thread;
  Ray rays[rays_per_thread];
#pragma unroll
  for (int i = 0; i < rays_per_thread; ++i) {
    rays[i] = aim(shooting, first_tile + i * block_threads, first_pass + static_cast<int>(blockIdx.y));
  }

  for (int first = 0; first < star_count; first += block_threads) {
    const int count = min(block_threads, star_count - first);
    __syncthreads();  // Every thread has finished with the last batch.
    if (thread < count) staged[thread] = stars[first + thread];
    __syncthreads();
#pragma unroll 8
    for (int j = 0; j < count; ++j) {
      const Star star = staged[j];  // All lanes read one address, which is a broadcast.
#pragma unroll
      for (Ray& ray : rays) ray = deflect(ray, star);
    }
  }

#pragma unroll
  for (const Ray& ray : rays) land(shooting, ray, counts);
}

}  // namespace

void shoot_on_cuda(Shooting shooting, int first_pass, int passes, const Buffer<Star>& stars,
                   Buffer<unsigned>& counts) {
  const dim3 blocks(blocks_for(shooting.tiles, block_threads * rays_per_thread), passes);
  shoot_tiled<<<blocks, block_threads, 0, cuda_stream(counts.device())>>>(
      shooting, first_pass, stars.data(), static_cast<int>(stars.size()), counts.data());
  check_cuda(cudaGetLastError(), "shoot_tiled");
}

}  // namespace warpglass
