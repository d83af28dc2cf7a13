#pragma once

#include "compute/device/device.h"
#include "compute/device/opencl/api.h"

namespace warpglass::opencl {

/// Compiles `source`, or loads it from the cache. Its kernels run on `queue`, which must outlive it.
std::shared_ptr<Program> build_program(Device& owner, cl_context context, cl_command_queue queue,
                                       const std::string& source);

}  // namespace warpglass::opencl
