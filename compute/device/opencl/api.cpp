// Sorts OpenCL's error codes into the kinds of DeviceError, and reads a device's text properties.
#include "compute/device/opencl/api.h"

#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/device/device_info.h"

namespace warpglass::opencl {
namespace {

std::string_view cause_of(cl_int status) {
  switch (status) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_OUT_OF_HOST_MEMORY:
    case CL_INVALID_BUFFER_SIZE: return "out of memory";
    // Drivers report a fault in a kernel, and a reset of the card, with any of these.
    case CL_OUT_OF_RESOURCES:
    case CL_INVALID_COMMAND_QUEUE:
    case CL_DEVICE_NOT_AVAILABLE:
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST: return "the device has stopped working";
    case CL_INVALID_WORK_GROUP_SIZE:
    case CL_INVALID_WORK_ITEM_SIZE: return "the driver refused the size of the blocks";
    case CL_INVALID_GLOBAL_WORK_SIZE:
    case CL_INVALID_GLOBAL_OFFSET: return "the driver refused the size of the grid";
    case CL_INVALID_ARG_SIZE:
    case CL_INVALID_ARG_VALUE:
    case CL_INVALID_KERNEL_ARGS: return "the driver refused the kernel's arguments";
    case CL_INVALID_BUILD_OPTIONS: return "the driver refused the compiler's options";
    case CL_COMPILER_NOT_AVAILABLE: return "the driver has no compiler";
    case CL_PROFILING_INFO_NOT_AVAILABLE: return "the driver has no timers";
    default: return "the driver refused";
  }
}

}  // namespace

void check(cl_int status, std::string_view action) {
  if (status == CL_SUCCESS) return;
  const bool is_full = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
                       status == CL_INVALID_BUFFER_SIZE;
  throw DeviceError(Backend::opencl, is_full ? DeviceError::Kind::out_of_memory : DeviceError::Kind::lost,
                    formatted("OpenCL failed in {}: {} (error {})", action, cause_of(status), status));
}

std::string device_info_text(cl_device_id device, cl_device_info query) {
  std::size_t size = 0;
  clGetDeviceInfo(device, query, 0, nullptr, &size);
  std::string text(size + 1, '\0');
  clGetDeviceInfo(device, query, size, text.data(), nullptr);
  return std::string(trimmed(text.substr(0, text.find('\0'))));
}

}  // namespace warpglass::opencl
