// The wrapper round CUDA launches that checks for errors, and instruments them while a LaunchLog is open.
#pragma once

#include "compute/device/cuda/cuda_device.h"
#include "compute/device/cuda/stamp.cuh"
#include "compute/device/launch_log.h"

namespace warpglass {

void log_cuda_launch(Device& device, const void* function, const LaunchPlan& plan,
                     const std::function<void(BlockStamp*)>& queue);
void check_cuda_launch(std::string_view kernel);

/// Calls `queue(stamps)`, which must launch `function` and pass `stamps` to its Stamper. `stamps` is null
/// unless a LaunchLog is open.
template <class Function, class Queue>
void launch_on_cuda(Device& device, Function* function, const LaunchPlan& plan, const Queue& queue) {
  if (LaunchLog::current() != nullptr)
    return log_cuda_launch(device, reinterpret_cast<const void*>(function), plan, queue);
  queue(nullptr);
  check_cuda_launch(plan.kernel);
}

}  // namespace warpglass
