#include "compute/device/opencl/platforms.h"

#include <algorithm>

#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/device/opencl/api.h"

namespace warpglass {
namespace {

using opencl::fact_of;
using opencl::text_of;

struct Survey {
  std::vector<cl_device_id> usable;
  std::string obstacle;  ///< Why a device was left out.
};

Processor processor_of(cl_device_id device) {
  if ((fact_of<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) == 0) return Processor::cpu;
  return fact_of<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0 ? Processor::integrated_gpu
                                                                      : Processor::discrete_gpu;
}

/// Empty if there is none.
std::string obstacle_of(cl_device_id device) {
  // The standard fixes its form: "OpenCL C 1.2 and whatever the vendor likes".
  const std::string language = text_of(device, CL_DEVICE_OPENCL_C_VERSION);
  if (language < "OpenCL C 1.2") return formatted("only offers {}, and 1.2 is needed", language);
  if (fact_of<cl_bool>(device, CL_DEVICE_AVAILABLE) == 0) return "is not available";
  return fact_of<cl_bool>(device, CL_DEVICE_COMPILER_AVAILABLE) == 0 ? "has no compiler" : "";
}

std::string uuid_of(cl_device_id device) {
  constexpr cl_device_info uuid_fact = 0x106A;  // From the cl_khr_device_uuid extension.
  if (text_of(device, CL_DEVICE_EXTENSIONS).find("cl_khr_device_uuid") == std::string::npos) return "";
  const auto uuid = fact_of<std::array<char, 16>>(device, uuid_fact);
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

const Survey& survey() {
  static const Survey found = [] {
    const opencl::KeepSignals keep;
    Survey made;
    for (cl_platform_id platform : listed<cl_platform_id>(clGetPlatformIDs)) {
      const auto list = [platform](cl_uint most, cl_device_id* devices, cl_uint* count) {
        return clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU, most, devices, count);
      };
      for (cl_device_id device : listed<cl_device_id>(list)) {
        if (const std::string obstacle = obstacle_of(device); obstacle.empty()) {
          made.usable.push_back(device);
        } else {
          made.obstacle = formatted("the {} {}", text_of(device, CL_DEVICE_NAME), obstacle);
        }
      }
    }
    std::ranges::stable_sort(made.usable, std::greater(), processor_of);
    return made;
  }();
  return found;
}

}  // namespace

std::vector<DeviceInfo> opencl_devices() {
  std::vector<DeviceInfo> devices;
  for (cl_device_id device : survey().usable) {
    devices.push_back({Backend::opencl, static_cast<int>(devices.size()), processor_of(device),
                       text_of(device, CL_DEVICE_NAME), uuid_of(device)});
  }
  if (!devices.empty()) return devices;
  const bool is_absent = survey().obstacle.empty();
  throw DeviceError(Backend::opencl, is_absent ? DeviceError::Kind::absent : DeviceError::Kind::unusable,
                    formatted("OpenCL is not available: {}. {}",
                              is_absent ? "no driver offers a device" : survey().obstacle, opencl_remedy));
}

cl_device_id opencl_handle(const DeviceInfo& info) { return survey().usable.at(info.index); }

}  // namespace warpglass
