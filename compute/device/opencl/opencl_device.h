#pragma once

#include "compute/device/device.h"

namespace warpglass {

/// Throws DeviceError unless the device can compile and run a kernel.
std::shared_ptr<Device> open_opencl_device(const DeviceInfo& info);

}  // namespace warpglass
