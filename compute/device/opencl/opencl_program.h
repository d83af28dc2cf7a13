// Compiles kernels with an OpenCL driver.
#pragma once

#include "compute/device/device.h"
#include "compute/device/opencl/api.h"

namespace warpglass::opencl {

/// Compiles `source`, or loads it from the cache. Its kernels run on `queue`, which must outlive it. Throws
/// CompileError if the text is wrong, and DeviceError if the compiler is broken.
std::shared_ptr<Program> build_program(Device& owner, cl_context context, cl_command_queue queue,
                                       const std::string& source);

/// Throws the DeviceError for a driver that has rejected text that is known to be right.
[[noreturn]] void throw_broken_compiler(std::string_view log);

}  // namespace warpglass::opencl
