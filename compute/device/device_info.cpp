#include "compute/device/device_info.h"

#include "compute/base/format.h"

namespace warpglass {

std::string_view name_of(Backend backend) {
  return std::array{"cpu", "cuda", "opencl"}.at(static_cast<std::size_t>(backend));
}

std::string_view label_of(Backend backend) {
  return std::array{"CPU", "CUDA", "OpenCL"}.at(static_cast<std::size_t>(backend));
}

bool stops_device(const std::exception& error) {
  const auto* fault = dynamic_cast<const DeviceError*>(&error);
  return fault != nullptr && fault->kind() != DeviceError::Kind::out_of_memory;
}

std::string DeviceInfo::id() const {
  return backend == Backend::cpu ? "cpu" : formatted("{}:{}", name_of(backend), index);
}

}  // namespace warpglass
