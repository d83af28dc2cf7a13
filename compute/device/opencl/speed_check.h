// Tells a graphics card from an integrated GPU by its speed, since OpenCL has no query that can be trusted.
#pragma once

#include "compute/device/device_info.h"

namespace warpglass::opencl {

/// Times two small kernels on the GPU, for about a tenth of a second. It is false if they cannot be run.
bool is_slower_than_a_card(const DeviceInfo& info);

}  // namespace warpglass::opencl
