// A device's peak rates, measured on it. They are the ceilings of the roofline plot.
#pragma once

#include "compute/device/device.h"

namespace warpglass {

/// Counts the bytes read plus the bytes written by a large copy.
double measure_bytes_per_second(Device& device);

/// Counts reciprocal square roots, which a GPU does in its special-function units.
double measure_special_functions_per_second(Device& device);

/// Counts single-precision operations. A multiply-add counts as two.
double measure_operations_per_second(Device& device);

}  // namespace warpglass
