// The most that a device can do, measured on it: the yardstick for a kernel's rate.
#pragma once

#include "compute/device/device.h"

namespace warpglass {

/// Bytes read plus bytes written, by a large copy.
double measure_bytes_per_second(Device& device);

/// Reciprocal square roots, which a GPU does in its special-function units.
double measure_special_functions_per_second(Device& device);

/// In single precision, with a multiply-add as two.
double measure_operations_per_second(Device& device);

}  // namespace warpglass
