// The CPU back end, which every machine has.
#pragma once

#include "compute/device/device.h"

namespace warpglass {

DeviceInfo cpu_info();
std::shared_ptr<Device> open_cpu_device(const DeviceInfo& info);

}  // namespace warpglass
