// Calls CUB's radix sort, which the lesson's own sort is timed against.
#include <cub/device/device_radix_sort.cuh>

#include "compute/device/cuda/cuda_device.h"
#include "compute/lessons/atomics/atomics.h"

namespace warpglass::lessons {

std::function<void()> library_sort(const Buffer<unsigned>& keys, Buffer<unsigned>& sorted) {
  const auto sort = [&keys, &sorted](void* scratch, std::size_t bytes) {
    check_cuda(
        cub::DeviceRadixSort::SortKeys(scratch, bytes, keys.data(), sorted.data(),
                                       static_cast<int>(keys.size()), 0, 32, cuda_stream(keys.device())),
        "sorting");
    return bytes;
  };
  // With no scratch memory, CUB only says how much it wants.
  return [sort, scratch = std::make_shared<Buffer<char>>(keys.device(), sort(nullptr, 0))] {
    sort(scratch->data(), scratch->size());
  };
}

}  // namespace warpglass::lessons
