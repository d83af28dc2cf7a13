// The direct method, tuned for CUDA: stars in shared memory, and several rays in each thread's registers.
#include "compute/device/cuda/launch.cuh"
#include "compute/simulations/astronomy/microlensing/shooting/direct_tuned.h"

namespace warpglass::microlensing {

namespace {

constexpr int block_threads = 256;
constexpr int rays_per_thread = 8;

/// A ray–star pair costs seven instructions, and its reciprocal keeps a special-function unit busy for as
/// long as eight take to issue. That leaves no room for a load and a loop test in every pair. So the block
/// stages stars in shared memory, and each thread uses a star on eight rays before it loads the next.
__global__ void __launch_bounds__(block_threads)
    shoot_tiled(RayLattice lattice, int first_pass, StarRange range, const Star* __restrict__ stars,
                float* alphas, unsigned* counts, BlockStamp* stamps) {
  const Stamper stamper(stamps);
  __shared__ __align__(16) Star staged[block_threads];
  const int thread = threadIdx.x;
  const int first_ray = blockIdx.x * block_threads * rays_per_thread + thread;
  // The thread that would have taken this one's ray i in the portable kernel.
  const auto ray_index = [=](int i) {
    return ThreadIndex{first_ray + i * block_threads, static_cast<int>(blockIdx.y)};
  };
  Ray rays[rays_per_thread];
#pragma unroll
  for (int i = 0; i < rays_per_thread; ++i)
    rays[i] = resume_ray(lattice, ray_index(i), first_pass, range, alphas);

  for (int first = range.first; first < range.end; first += block_threads) {
    const int count = min(block_threads, range.end - first);
    __syncthreads();  // Every thread has finished with the last batch.
    if (thread < count) staged[thread] = stars[first + thread];
    __syncthreads();
#pragma unroll 8
    for (int j = 0; j < count; ++j) {
      const Star star = staged[j];  // The whole warp reads one address, which is a broadcast.
#pragma unroll
      for (Ray& ray : rays) ray = deflect(ray, star);
    }
  }

#pragma unroll
  for (int i = 0; i < rays_per_thread; ++i)
    count_or_suspend_ray(lattice, ray_index(i), range, rays[i], alphas, counts);
}

}  // namespace

void shoot_on_cuda(RayLattice lattice, int first_pass, int passes, StarRange range, const Buffer<Star>& stars,
                   Buffer<float>& alphas, Buffer<unsigned>& counts) {
  const dim3 blocks(blocks_for(lattice.tiles, block_threads * rays_per_thread), passes);
  const LaunchPlan plan{
      "shoot_tiled", plain_layout({static_cast<int>(blocks.x) * block_threads, passes}, {block_threads, 1}),
      "compute/simulations/astronomy/microlensing/shooting/direct_cuda.cu"};
  launch_on_cuda(counts.device(), shoot_tiled, plan, [&](BlockStamp* stamps) {
    shoot_tiled<<<blocks, block_threads, 0, cuda_stream(counts.device())>>>(
        lattice, first_pass, range, stars.data(), alphas.data(), counts.data(), stamps);
  });
}

}  // namespace warpglass::microlensing
