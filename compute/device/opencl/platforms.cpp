// Finds the devices of every installed OpenCL driver, once, and leaves out those that cannot run the kernels.
#include "compute/device/opencl/opencl_device.h"

#include <algorithm>

#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/device/driver_advice.h"
#include "compute/device/opencl/api.h"
#include "compute/device/opencl/speed_check.h"

namespace warpglass {
namespace {

using opencl::device_info;
using opencl::device_info_text;

struct DeviceScan {
  std::vector<cl_device_id> usable;
  std::string obstacle;  ///< Why a device was left out.
};

/// What the driver states. Mesa's calls every AMD GPU a card, even one that is part of the processor.
Processor processor_of(cl_device_id device) {
  if ((device_info<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) == 0) return Processor::cpu;
  return device_info<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0 ? Processor::integrated_gpu
                                                                          : Processor::discrete_gpu;
}

/// Why the device cannot be used. It is empty if the device can.
std::string obstacle_of(cl_device_id device) {
  // The standard fixes the form of this text: "OpenCL C 1.2", and then whatever the vendor likes.
  const std::string language = device_info_text(device, CL_DEVICE_OPENCL_C_VERSION);
  if (language < "OpenCL C 1.2") return formatted("only offers {}, and 1.2 is needed", language);
  if (device_info<cl_bool>(device, CL_DEVICE_AVAILABLE) == 0) return "is not available";
  return device_info<cl_bool>(device, CL_DEVICE_COMPILER_AVAILABLE) == 0 ? "has no compiler" : "";
}

std::string uuid_of(cl_device_id device) {
  constexpr cl_device_info uuid_query = 0x106A;  // From the cl_khr_device_uuid extension.
  if (device_info_text(device, CL_DEVICE_EXTENSIONS).find("cl_khr_device_uuid") == std::string::npos)
    return "";
  const auto uuid = device_info<std::array<char, 16>>(device, uuid_query);
  return {uuid.begin(), uuid.end()};
}

/// A driver whose card is not in this machine has a platform with no devices.
template <class Handle, class List>
std::vector<Handle> listed(const List& list) {
  cl_uint count = 0;
  if (list(0, nullptr, &count) != CL_SUCCESS) return {};
  std::vector<Handle> handles(count);
  return count > 0 && list(count, handles.data(), nullptr) == CL_SUCCESS ? handles : std::vector<Handle>{};
}

const DeviceScan& scan_devices() {
  static const DeviceScan found = [] {
    const opencl::KeepSignals keep;
    DeviceScan result;
    for (cl_platform_id platform : listed<cl_platform_id>(clGetPlatformIDs)) {
      const auto list = [platform](cl_uint capacity, cl_device_id* devices, cl_uint* count) {
        return clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU, capacity, devices, count);
      };
      for (cl_device_id device : listed<cl_device_id>(list)) {
        if (const std::string obstacle = obstacle_of(device); obstacle.empty()) {
          result.usable.push_back(device);
        } else {
          result.obstacle = formatted("the {} {}", device_info_text(device, CL_DEVICE_NAME), obstacle);
        }
      }
    }
    std::ranges::stable_sort(result.usable, std::greater(), processor_of);
    return result;
  }();
  return found;
}

/// The measurement may change the devices' order, but never their ids.
std::vector<DeviceInfo> measured_devices() {
  std::vector<DeviceInfo> devices;
  for (cl_device_id device : scan_devices().usable) {
    DeviceInfo info{Backend::opencl, static_cast<int>(devices.size()), processor_of(device),
                    device_info_text(device, CL_DEVICE_NAME), uuid_of(device)};
    info.measured_slow = info.processor == Processor::discrete_gpu && opencl::is_slower_than_a_card(info);
    if (info.measured_slow) info.processor = Processor::integrated_gpu;
    devices.push_back(std::move(info));
  }
  std::ranges::stable_sort(devices, std::greater(), &DeviceInfo::processor);
  return devices;
}

}  // namespace

std::vector<DeviceInfo> opencl_devices() {
  static const std::vector<DeviceInfo> devices = measured_devices();
  if (!devices.empty()) return devices;
  const bool is_absent = scan_devices().obstacle.empty();
  throw DeviceError(
      Backend::opencl, is_absent ? DeviceError::Kind::absent : DeviceError::Kind::unusable,
      formatted("OpenCL is not available: {}. {}",
                is_absent ? "no driver offers a device" : scan_devices().obstacle, opencl_advice()));
}

cl_device_id opencl_handle(const DeviceInfo& info) { return scan_devices().usable.at(info.index); }

}  // namespace warpglass
