#pragma once

#include <vector>

#include "compute/device/device_info.h"

struct _cl_device_id;  // NOLINT(bugprone-reserved-identifier, readability-identifier-naming): OpenCL's name.

namespace warpglass {

/// Those of every installed driver that can run the kernels: graphics cards, then integrated GPUs, then
/// CPUs. Throws DeviceError, with the remedy, if there is none.
std::vector<DeviceInfo> opencl_devices();

inline constexpr std::string_view opencl_remedy =
    "Install the graphics card's current OpenCL driver (on Debian and Ubuntu: intel-opencl-icd for Intel; "
    "for AMD, "
    "mesa-opencl-icd with RUSTICL_ENABLE=radeonsi set)";

/// As a cl_device_id.
_cl_device_id* opencl_handle(const DeviceInfo& info);

}  // namespace warpglass
