#pragma once

#include "compute/device/device.h"

namespace warpglass {

/// Compiles `source` with NVRTC, for an architecture such as 90, and loads it.
std::shared_ptr<Program> build_cuda_program(Device& device, const std::string& source, int architecture);

}  // namespace warpglass
