// Times one launch by itself, and reads back its registers, its occupancy and when each block ran.
#include "compute/device/cuda/logged_launch.h"

#include <cuda_runtime_api.h>

#include <algorithm>

#include "compute/device/buffer.h"

namespace warpglass {
namespace {

KernelResources resources_of(Device& device, const void* function, int threads) {
  cudaFuncAttributes attributes{};
  check_cuda(cudaFuncGetAttributes(&attributes, function), "asking about a kernel");
  KernelResources resources{attributes.numRegs, static_cast<int>(attributes.sharedSizeBytes)};
  check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resources.blocks_per_sm, function, threads, 0),
             "asking about a kernel");
  check_cuda(cudaDeviceGetAttribute(&resources.max_warps, cudaDevAttrMaxThreadsPerMultiProcessor,
                                    device.info().index),
             "asking about the GPU");
  resources.max_warps /= warp_size;
  return resources;
}

}  // namespace

void check_cuda_launch(std::string_view kernel) { check_cuda(cudaGetLastError(), kernel); }

void log_cuda_launch(Device& device, const void* function, const LaunchPlan& plan,
                     const std::function<void(BlockStamp*)>& queue) {
  constexpr int max_stamps = 1 << 21;
  Buffer<BlockStamp> on_device(device, plan.layout.blocks <= max_stamps ? plan.layout.blocks : 0);
  if (on_device.size() > 0) on_device.zero();
  const auto time = device.time([&] {
    queue(on_device.data());
    check_cuda_launch(plan.kernel);
  });
  Launch& launch = LaunchLog::current()->add(plan);
  launch.time = time;
  launch.resources = resources_of(device, function, plan.layout.threads);

  const std::vector<BlockStamp> stamps = on_device.download();
  if (stamps.empty()) return;
  const auto first = std::ranges::min(stamps, {}, &BlockStamp::start_nanoseconds).start_nanoseconds;
  const auto since = [first](unsigned long long moment) {
    return 1e-3F * static_cast<float>(moment - first);
  };
  launch.blocks.reserve(stamps.size());
  for (const BlockStamp& stamp : stamps) {
    launch.blocks.push_back(
        {since(stamp.start_nanoseconds), since(stamp.end_nanoseconds), static_cast<int>(stamp.sm)});
  }
  // The stamps give a better time than the events, which also count the launch's way to the GPU.
  launch.time = std::chrono::duration<double, std::micro>(
      std::ranges::max(launch.blocks, {}, &BlockRun::end_microseconds).end_microseconds);
}

}  // namespace warpglass
