// Device's reductions on OpenCL, which has no library of them.
#pragma once

#include "compute/device/buffer.h"

namespace warpglass::opencl {

double sum(const Buffer<float>& values);
Interval range(const Buffer<float>& values, const Buffer<float>* mask);

}  // namespace warpglass::opencl
