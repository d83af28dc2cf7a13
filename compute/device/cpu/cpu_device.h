#pragma once

#include "compute/device/device.h"

namespace warpglass {

std::shared_ptr<Device> open_cpu_device();

}  // namespace warpglass
