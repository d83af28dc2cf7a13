#include "compute/device/cuda/launch.cuh"
#include "compute/simulations/astronomy/microlensing/fast_kernels.h"
#include "compute/simulations/astronomy/microlensing/map_kernels.h"
#include "compute/simulations/astronomy/microlensing/source_kernels.h"
#include "compute/simulations/astronomy/microlensing/tree_kernels.h"
#include "compute/simulations/astronomy/microlensing/tuned.h"

template struct warpglass::CudaKernel<shoot_rays>;
template struct warpglass::CudaKernel<trace_rays>;
template struct warpglass::CudaKernel<shoot_through_tree>;
template struct warpglass::CudaKernel<trace_through_tree>;
template struct warpglass::CudaKernel<shoot_lines>;
template struct warpglass::CudaKernel<shoot_long_lines>;
template struct warpglass::CudaKernel<trace_lines>;
template struct warpglass::CudaKernel<carry_counts>;
template struct warpglass::CudaKernel<magnification_map>;
template struct warpglass::CudaKernel<magnitude_map>;
template struct warpglass::CudaKernel<count_magnifications>;
template struct warpglass::CudaKernel<source_at_points>;
template struct warpglass::CudaKernel<convolve_map>;
template struct warpglass::CudaKernel<enlarge_map>;

namespace warpglass::microlensing {

namespace {

constexpr int block_threads = 256;
constexpr int rays_per_thread = 8;

/// A pair costs seven instructions, and its reciprocal keeps a special-function unit busy for as long as
/// eight take to issue. That leaves no room for a load and a loop test in every pair. So the block
/// stages stars in shared memory, and each thread uses a star on eight rays before loading the next.
__global__ void __launch_bounds__(block_threads)
    shoot_tiled(Shooting shooting, int first_pass, Leg leg, const Star* __restrict__ stars, float* bends,
                unsigned* counts, BlockStamp* stamps) {
  const Stamper stamper(stamps);
  __shared__ __align__(16) Star staged[block_threads];
  const int thread = static_cast<int>(threadIdx.x);
  const int first_tile = static_cast<int>(blockIdx.x) * block_threads * rays_per_thread + thread;
  const auto item = [=](int i) {
    return ThreadIndex{first_tile + i * block_threads, static_cast<int>(blockIdx.y)};
  };
  Ray rays[rays_per_thread];
#pragma unroll
  for (int i = 0; i < rays_per_thread; ++i) rays[i] = start_leg(shooting, item(i), first_pass, leg, bends);

  for (int first = leg.first; first < leg.end; first += block_threads) {
    const int count = min(block_threads, leg.end - first);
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
  for (int i = 0; i < rays_per_thread; ++i) end_leg(shooting, item(i), leg, rays[i], bends, counts);
}

}  // namespace

void shoot_on_cuda(Shooting shooting, int first_pass, int passes, Leg leg, const Buffer<Star>& stars,
                   Buffer<float>& bends, Buffer<unsigned>& counts) {
  const dim3 blocks(blocks_for(shooting.tiles, block_threads * rays_per_thread), passes);
  const LaunchPlan plan{
      "shoot_tiled", plain_layout({static_cast<int>(blocks.x) * block_threads, passes}, {block_threads, 1}),
      "compute/simulations/astronomy/microlensing/kernels.cu"};
  launch_on_cuda(counts.device(), shoot_tiled, plan, [&](BlockStamp* stamps) {
    shoot_tiled<<<blocks, block_threads, 0, cuda_stream(counts.device())>>>(
        shooting, first_pass, leg, stars.data(), bends.data(), counts.data(), stamps);
  });
}

}  // namespace warpglass::microlensing
