#include "compute/device/launch_log.h"

#include <utility>

#include "compute/device/device.h"

namespace warpglass {
namespace {

// Kept by thread and not by device, since the CPU's loops know of no device.
thread_local LaunchLog* open_log = nullptr;
thread_local std::optional<Size> wanted_shape;

}  // namespace

BlockLayout plain_layout(Size items, Size block) {
  const int across = (items.x + block.x - 1) / block.x;
  return {.items = items,
          .block = block,
          .threads = block.x * block.y,
          .blocks = across * ((items.y + block.y - 1) / block.y),
          .band_pitch = across * block.x};
}

LaunchLog::LaunchLog() : outer_(std::exchange(open_log, this)) {}
LaunchLog::~LaunchLog() { open_log = outer_; }
LaunchLog* LaunchLog::current() { return open_log; }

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

BlockShape::BlockShape(std::optional<Size> threads) : outer_(std::exchange(wanted_shape, threads)) {}
BlockShape::~BlockShape() { wanted_shape = outer_; }

std::optional<Size> BlockShape::wanted_for(Size items) {
  return wanted_shape && items.y == 1 ? Size{wanted_shape->x * wanted_shape->y, 1} : wanted_shape;
}

Size BlockShape::for_items(Size items) {
  return wanted_for(items).value_or(items.y == 1 ? Size{256, 1} : Size{warp_size, 8});
}

}  // namespace warpglass
