// Keeps each host thread's open log and requested block shape, and lays blocks out over a grid.
#include "compute/device/launch_log.h"

#include <utility>

#include "compute/device/device.h"

namespace warpglass {
namespace {

// These belong to a host thread and not to a device, since the CPU's loops know of no device.
thread_local LaunchLog* current_log = nullptr;
thread_local std::optional<Size> requested_shape;

}  // namespace

BlockLayout plain_layout(Size threads, Size block) {
  const int across = (threads.x + block.x - 1) / block.x;
  return {.elements = threads,
          .block = block,
          .threads = block.x * block.y,
          .blocks = across * ((threads.y + block.y - 1) / block.y),
          .band_pitch = across * block.x};
}

LaunchLog::LaunchLog() : outer_(std::exchange(current_log, this)) {}
LaunchLog::~LaunchLog() { current_log = outer_; }
LaunchLog* LaunchLog::current() { return current_log; }

Launch& LaunchLog::add(const LaunchPlan& plan) {
  return launches.emplace_back(std::string(plan.kernel), std::string(plan.file), plan.layout);
}

void LaunchLog::time(Device* device, const LaunchPlan& plan, const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  const auto on_device = device != nullptr ? std::optional(device->time(work)) : std::nullopt;
  if (!on_device) work();
  const auto time = on_device.value_or(std::chrono::steady_clock::now() - start);
  add(plan).time = time;
}

BlockShape::BlockShape(std::optional<Size> threads) : outer_(std::exchange(requested_shape, threads)) {}
BlockShape::~BlockShape() { requested_shape = outer_; }

std::optional<Size> BlockShape::requested_for(Size threads) {
  return requested_shape && threads.y == 1 ? Size{requested_shape->x * requested_shape->y, 1}
                                           : requested_shape;
}

Size BlockShape::for_grid(Size threads) {
  return requested_for(threads).value_or(threads.y == 1 ? Size{256, 1} : Size{warp_size, 8});
}

}  // namespace warpglass
