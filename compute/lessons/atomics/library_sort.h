#pragma once

#include "compute/device/buffer.h"

namespace warpglass::lessons {

/// Gives a function that queues CUB's radix sort of `keys` into `sorted`.
std::function<void()> library_sort(const Buffer<unsigned>& keys, Buffer<unsigned>& sorted);

}  // namespace warpglass::lessons
