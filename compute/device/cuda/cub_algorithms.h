// Reductions, scan, sort and compaction on CUDA, by CUB. They share one .cu file, since CUB is slow to parse.
#pragma once

#include "compute/device/buffer.h"

namespace warpglass {

// These two do the work of Device::sum and Device::range.
double cuda_sum(const Buffer<float>& values);
Interval cuda_range(const Buffer<float>& values, const Buffer<float>* mask);

// These three do the work of primitives/primitives.h, which has checked the sizes. The pointers lead to
// device memory, and `count` is at least 1.
unsigned cuda_exclusive_scan(Device& device, const unsigned* values, unsigned* sums, int count);
unsigned cuda_compact_indices(Device& device, const unsigned* flags, unsigned* indices, int count);
/// `values` may be null.
void cuda_radix_sort(Device& device, unsigned* keys, unsigned* values, int count, int key_bits);

}  // namespace warpglass
