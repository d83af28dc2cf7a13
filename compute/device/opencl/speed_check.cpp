// Other work on a GPU can only make it seem slower. So one fast run settles the matter and is remembered,
// while a slow GPU is timed again by each process.
#include "compute/device/opencl/speed_check.h"

#include "compute/base/format.h"
#include "compute/device/launch.h"
#include "compute/device/opencl/api.h"
#include "compute/device/opencl/opencl_device.h"
#include "compute/device/opencl/speed_check_kernels.h"
#include "compute/device/program_cache.h"

namespace warpglass::opencl {
namespace {

/// This is the peak of a laptop's memory, at 128 bits and 7,500 MT/s. An integrated GPU stays below it.
constexpr double card_bytes_per_second = 120e9;
/// Device::max_work_per_launch() counts on this much from a card.
constexpr double card_operations_per_second = 2e12;

/// Arrays of this many floats fit in no integrated GPU's cache.
constexpr int max_threads = 1 << 23;

/// Whether the device reaches `threads_per_second` on the kernel that `queue_threads` launches. The work
/// starts small and doubles, so no launch is long even on the slowest device. The host's clock is used, since
/// some drivers' timers cannot be trusted either.
bool reaches(Device& device, double threads_per_second, const std::function<void(int)>& queue_threads) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds time_limit{80};  // A card needs some of this to raise its clocks.
  constexpr int launches = 4;                          // They share the cost of one wait.
  int threads = 1 << 12;
  queue_threads(threads);  // The first launch may compile the kernel.
  device.finish();
  for (const auto end = Clock::now() + time_limit; Clock::now() < end;
       threads = std::min(2 * threads, max_threads)) {
    const auto start = Clock::now();
    for (int i = 0; i < launches; ++i) queue_threads(threads);
    device.finish();
    const std::chrono::duration<double> time = Clock::now() - start;
    if (threads == max_threads && 1.0 * launches * threads >= threads_per_second * time.count()) return true;
  }
  return false;
}

bool is_as_fast_as_a_card(Device& device) {
  Buffer<float> from(device, max_threads);
  Buffer<float> to(device, max_threads);
  from.zero();
  const auto copy = [&](int threads) {
    OpenClKernel<check_memory_speed>::launch(device, {threads, 1}, from.data(), to.data());
  };
  const auto multiply_and_add = [&](int threads) {
    OpenClKernel<check_arithmetic_speed>::launch(device, {threads, 1}, 0.5F, to.data());
  };
  constexpr double operations_per_thread = 2.0 * int{SPEED_CHECK_CHAINS} * int{SPEED_CHECK_REPEATS};
  return reaches(device, card_bytes_per_second / (2 * sizeof(float)), copy) &&
         reaches(device, card_operations_per_second / operations_per_thread, multiply_and_add);
}

}  // namespace

bool is_slower_than_a_card(const DeviceInfo& info) {
  cl_device_id handle = opencl_handle(info);
  const std::string key = formatted("speed check\n{}\n{}\n{}", info.name,
                                    device_info<cl_uint>(handle, CL_DEVICE_MAX_COMPUTE_UNITS),
                                    device_info_text(handle, CL_DRIVER_VERSION));
  if (!load_cached_binary(key).empty()) return false;
  try {
    if (!is_as_fast_as_a_card(*open_opencl_device(info))) return true;
    save_cached_binary(key, "as fast as a card");
    return false;
  } catch (const RunError&) {
    return false;  // The fault is reported to whoever opens the device.
  }
}

}  // namespace warpglass::opencl
