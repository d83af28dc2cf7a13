// Device's reductions on CUDA. Apart from the device, since CUB is slow to compile.
#pragma once

#include "compute/device/buffer.h"

namespace warpglass {

double cuda_sum(const Buffer<float>& values);
Interval cuda_range(const Buffer<float>& values, const Buffer<float>* mask);

}  // namespace warpglass
