#include "compute/device/cuda/reductions.h"

#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_reduce.cuh>

#include "compute/device/cuda/cuda_device.h"

namespace warpglass {
namespace {

struct ReadAsDouble {
  const float* values;
  __device__ double operator()(std::size_t i) const { return values[i]; }
};

/// A value as the range (low, high) that holds only itself; one that does not count, as the empty range.
struct ReadAsRange {
  const float* values;
  const float* mask;
  __device__ float2 operator()(std::size_t i) const {
    const float value = values[i];
    const bool counts = isfinite(value) && (mask == nullptr || mask[i] > 0);
    return counts ? float2{value, value} : float2{INFINITY, -INFINITY};
  }
};

struct Widen {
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

}  // namespace

double cuda_sum(const Buffer<float>& values) {
  Buffer<double> result(values.device(), 1);
  reduce(values.size(), ReadAsDouble{values.data()}, cuda::std::plus<>(), 0.0, result);
  return result.download().front();
}

Interval cuda_range(const Buffer<float>& values, const Buffer<float>* mask) {
  Buffer<float2> result(values.device(), 1);
  reduce(values.size(), ReadAsRange{values.data(), mask != nullptr ? mask->data() : nullptr}, Widen(),
         float2{INFINITY, -INFINITY}, result);
  const float2 range = result.download().front();
  return range.x <= range.y ? Interval{range.x, range.y} : Interval{};
}

}  // namespace warpglass
