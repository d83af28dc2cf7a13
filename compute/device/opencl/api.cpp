// Sorts OpenCL's error codes into the kinds of DeviceError, and reads a device's text properties.
#include "compute/device/opencl/api.h"

#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/device/device_info.h"

namespace warpglass::opencl {

void check(cl_int status, std::string_view action) {
  if (status == CL_SUCCESS) return;
  const bool is_full = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
                       status == CL_INVALID_BUFFER_SIZE;
  // Drivers report a fault in a kernel, and a reset of the card, with any of these.
  const bool is_lost = status == CL_OUT_OF_RESOURCES || status == CL_INVALID_COMMAND_QUEUE ||
                       status == CL_DEVICE_NOT_AVAILABLE ||
                       status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  const char* cause = is_lost ? "the device has stopped working" : "the driver refused";
  throw DeviceError(
      Backend::opencl, is_full ? DeviceError::Kind::out_of_memory : DeviceError::Kind::lost,
      formatted("OpenCL failed in {}: {} (error {})", action, is_full ? "out of memory" : cause, status));
}

std::string device_info_text(cl_device_id device, cl_device_info query) {
  std::size_t size = 0;
  clGetDeviceInfo(device, query, 0, nullptr, &size);
  std::string text(size + 1, '\0');
  clGetDeviceInfo(device, query, size, text.data(), nullptr);
  return std::string(trimmed(text.substr(0, text.find('\0'))));
}

}  // namespace warpglass::opencl
