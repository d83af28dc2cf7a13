// Each ceiling is the best of five runs of a kernel or a copy that nothing else limits.
#include "compute/device/ceilings.h"

#include <algorithm>
#include <array>

#include "compute/device/ceiling_kernels.h"
#include "compute/device/launch.h"

namespace warpglass {
namespace {

double shortest_seconds(Device& device, const std::function<void()>& work) {
  std::array<double, 5> seconds{};
  for (double& each : seconds) each = device.time(work).count();
  return std::ranges::min(seconds);
}

}  // namespace

double measure_bytes_per_second(Device& device) {
  // The arrays are far larger than any cache.
  const std::size_t bytes = std::min<std::size_t>(
      std::size_t{1} << (device.processor() == Processor::discrete_gpu ? 30 : 27), device.free_bytes() / 8);
  Buffer<char> from(device, bytes);
  Buffer<char> to(device, bytes);
  from.zero();
  return 2 * static_cast<double>(bytes) / shortest_seconds(device, [&] { to.copy_from(from); });
}

double measure_operations_per_second(Device& device) {
  const bool is_cpu = device.processor() == Processor::cpu;
  const int repeats = is_cpu ? 1 : 16;
  const Size threads{2048, device.processor() == Processor::discrete_gpu ? 1024 : (is_cpu ? 256 : 64)};
  Buffer<float> sums(device, threads.count());
  return 2.0 * static_cast<double>(threads.count()) * repeats * int{CEILING_MULTIPLY_ADDS} /
         shortest_seconds(device, [&] {
           is_cpu ? launch<multiply_and_add_once>(device, threads, threads.x, 0.5F, sums)
                  : launch<multiply_and_add_often>(device, threads, threads.x, repeats, 0.5F, sums);
         });
}

double measure_special_functions_per_second(Device& device) {
  const Size threads{2048, device.processor() == Processor::discrete_gpu ? 1024 : 16};
  Buffer<float> sums(device, threads.count());
  return static_cast<double>(threads.count()) * int{CEILING_CHAINS} * int{CEILING_REPEATS} /
         shortest_seconds(device, [&] { launch<repeat_square_roots>(device, threads, threads.x, sums); });
}

}  // namespace warpglass
