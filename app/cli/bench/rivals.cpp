// Chooses the other kernels and back ends that `bench` times on the same hardware, for comparison.
#include "app/cli/bench/bench.h"
#include "compute/base/format.h"
#include "compute/device/device_list.h"

namespace warpglass {

std::vector<BenchVariant> rivals_of(const DeviceInfo& device, std::span<const Backend> tuned_for) {
  const auto is_tuned = [&](const DeviceInfo& info) {
    return std::ranges::count(tuned_for, info.backend) > 0;
  };
  std::vector<BenchVariant> rivals;
  if (device.backend == Backend::cpu) {
    if (is_tuned(device)) rivals.push_back({.label = "portable", .device = device, .portable = true});
    rivals.push_back({.label = "scalar", .device = device, .vectors = cpu::Vectors::none});
    if (cpu::thread_count() > 1) rivals.push_back({.label = "one thread", .device = device, .threads = 1});
  } else if (device.processor != Processor::cpu) {
    for (const DeviceInfo& other : all_devices()) {
      if (other != device && (other.card.empty() || other.card != device.card)) continue;
      const std::string_view backend = label_of(other.backend);
      if (other != device && is_tuned(other))
        rivals.push_back({.label = formatted("tuned {}", backend), .device = other});
      if (other != device || is_tuned(other))
        rivals.push_back({.label = formatted("portable {}", backend), .device = other, .portable = true});
    }
  }
  return rivals;
}

}  // namespace warpglass
