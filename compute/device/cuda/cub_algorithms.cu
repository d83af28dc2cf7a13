// Each function gives CUB its scratch memory and the solver's stream, and fetches any result that the host
// needs.
#include "compute/device/cuda/cub_algorithms.h"

#include <thrust/iterator/counting_iterator.h>

#include <algorithm>
#include <bit>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "compute/device/cuda/cuda_device.h"
#include "compute/device/launch_log.h"

namespace warpglass {
namespace {

struct ReadAsDouble {
  const float* values;
  __device__ double operator()(std::size_t i) const { return values[i]; }
};

/// Reads a value as the range (low, high) that holds only itself, or as the empty range if it does not count.
struct ReadAsRange {
  const float* values;
  const float* mask;
  __device__ float2 operator()(std::size_t i) const {
    const float value = values[i];
    const bool counts = isfinite(value) && (mask == nullptr || mask[i] > 0);
    return counts ? float2{value, value} : float2{INFINITY, -INFINITY};
  }
};

struct MergeRanges {
  __device__ float2 operator()(float2 a, float2 b) const { return {fminf(a.x, b.x), fmaxf(a.y, b.y)}; }
};

template <class T, class Read, class Combine>
void reduce(std::size_t count, Read read, Combine combine, T start, Buffer<T>& result) {
  const auto run = [&](void* scratch, std::size_t& bytes) {
    check_cuda(cub::DeviceReduce::TransformReduce(scratch, bytes, thrust::counting_iterator<std::size_t>(0),
                                                  result.data(), count, combine, read, start,
                                                  cuda_stream(result.device())),
               "a reduction");
  };
  std::size_t bytes = 0;
  run(nullptr, bytes);  // With no scratch memory, CUB only says how much it wants.
  Buffer<char> scratch(result.device(), bytes);
  run(scratch.data(), bytes);
}

/// Calls `algorithm(scratch, bytes)` twice, as CUB requires: first to ask how much scratch memory it wants,
/// and then to queue its kernels. They are logged as one launch, under the name of the calling function.
template <class Algorithm>
void run_cub(Device& device, std::string_view caller, const Algorithm& algorithm) {
  std::size_t bytes = 0;
  check_cuda(algorithm(nullptr, bytes), caller);
  // A power of two is likely to be found in the memory pool again, when the count changes from call to call.
  Buffer<char> scratch(device, std::bit_ceil(std::max<std::size_t>(bytes, 1)));
  logged(&device, LaunchPlan{caller, BlockLayout{}, "compute/device/cuda/cub_algorithms.cu"},
         [&] { check_cuda(algorithm(scratch.data(), bytes), caller); });
}

}  // namespace

double cuda_sum(const Buffer<float>& values) {
  Buffer<double> result(values.device(), 1);
  reduce(values.size(), ReadAsDouble{values.data()}, cuda::std::plus<>(), 0.0, result);
  return result.download().front();
}

Interval cuda_range(const Buffer<float>& values, const Buffer<float>* mask) {
  Buffer<float2> result(values.device(), 1);
  reduce(values.size(), ReadAsRange{values.data(), mask != nullptr ? mask->data() : nullptr}, MergeRanges(),
         float2{INFINITY, -INFINITY}, result);
  const float2 range = result.download().front();
  return range.x <= range.y ? Interval{range.x, range.y} : Interval{};
}

unsigned cuda_exclusive_scan(Device& device, const unsigned* values, unsigned* sums, int count) {
  // The total is the last value plus the last sum. The value is saved first, since the scan may be in place.
  Buffer<unsigned> last(device, 2);
  device.copy(last.data(), values + count - 1, sizeof(unsigned));
  run_cub(device, "cuda_exclusive_scan", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, values, sums, count, cuda_stream(device));
  });
  device.copy(last.data() + 1, sums + count - 1, sizeof(unsigned));
  const std::vector<unsigned> on_host = last.download();
  return on_host[0] + on_host[1];
}

unsigned cuda_compact_indices(Device& device, const unsigned* flags, unsigned* indices, int count) {
  Buffer<unsigned> kept(device, 1);
  run_cub(device, "cuda_compact_indices", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSelect::Flagged(scratch, bytes, thrust::counting_iterator<unsigned>(0), flags, indices,
                                      kept.data(), count, cuda_stream(device));
  });
  return kept.download().front();
}

void cuda_radix_sort(Device& device, unsigned* keys, unsigned* values, int count, int key_bits) {
  // Each pass reads one array of a pair and writes the other, so the result may end up in either.
  Buffer<unsigned> other_keys(device, count);
  Buffer<unsigned> other_values(device, values != nullptr ? count : 0);
  cub::DoubleBuffer<unsigned> both_keys(keys, other_keys.data());
  cub::DoubleBuffer<unsigned> both_values(values, other_values.data());
  run_cub(device, "cuda_radix_sort", [&](void* scratch, std::size_t& bytes) {
    CUstream_st* const stream = cuda_stream(device);
    if (values == nullptr)
      return cub::DeviceRadixSort::SortKeys(scratch, bytes, both_keys, count, 0, key_bits, stream);
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, both_keys, both_values, count, 0, key_bits,
                                           stream);
  });
  if (both_keys.Current() != keys) device.copy(keys, other_keys.data(), other_keys.bytes());
  if (values != nullptr && both_values.Current() != values)
    device.copy(values, other_values.data(), other_values.bytes());
}

}  // namespace warpglass
