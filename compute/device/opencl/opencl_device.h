// The OpenCL back end. This header needs none of OpenCL's own.
#pragma once

#include <vector>

#include "compute/device/device.h"

struct _cl_device_id;  // NOLINT(bugprone-reserved-identifier, readability-identifier-naming): OpenCL's name.

namespace warpglass {

/// Lists the devices of every installed driver that can run the kernels: graphics cards, then integrated
/// GPUs, then CPUs. The first call times whatever claims to be a card. Throws DeviceError, with the remedy,
/// if there is none.
std::vector<DeviceInfo> opencl_devices();

/// Throws DeviceError unless the device can compile and run a kernel.
std::shared_ptr<Device> open_opencl_device(const DeviceInfo& info);

/// The device's cl_device_id.
_cl_device_id* opencl_handle(const DeviceInfo& info);

}  // namespace warpglass
