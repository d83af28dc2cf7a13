#include "compute/device/opencl/reductions.h"

#include <numeric>

#include "compute/device/launch.h"
#include "compute/device/opencl/reduction_kernels.h"

namespace warpglass::opencl {
namespace {

constexpr Index max_items = 1 << 15;  ///< Each leaves a result for the host to combine.

struct Plan {
  Size items;
  Share share;
};

Plan plan_for(const Buffer<float>& values) {
  const auto count = static_cast<Index>(values.size());
  const bool on_cpu = values.device().processor() == Processor::cpu;
  const Index items = std::clamp<Index>(count / (on_cpu ? 256 : 8), 1, max_items);
  const Index turns = (count + items - 1) / items;
  return {{static_cast<int>(items), 1}, {count, on_cpu ? turns : 1, on_cpu ? 1 : items, turns}};
}

}  // namespace

double sum(const Buffer<float>& values) {
  const auto [items, share] = plan_for(values);
  Buffer<float> sums(values.device(), 2 * items.count());
  OpenClKernel<sum_shares>::launch(values.device(), items, share, values.data(), sums.data());
  const std::vector<float> parts = sums.download();
  return std::accumulate(parts.begin(), parts.end(), 0.0);
}

Interval range(const Buffer<float>& values, const Buffer<float>* mask) {
  const auto [items, share] = plan_for(values);
  Buffer<float> ranges(values.device(), 2 * items.count());
  OpenClKernel<range_of_shares>::launch(values.device(), items, share, values.data(),
                                        (mask != nullptr ? *mask : values).data(),
                                        mask != nullptr ? 0 : -infinity(), ranges.data());
  const std::vector<float> parts = ranges.download();
  Interval whole{infinity(), -infinity()};
  for (std::size_t i = 0; i < parts.size(); i += 2)
    whole = {std::min<double>(whole.low, parts[i]), std::max<double>(whole.high, parts[i + 1])};
  return whole.low <= whole.high ? whole : Interval{};
}

}  // namespace warpglass::opencl
