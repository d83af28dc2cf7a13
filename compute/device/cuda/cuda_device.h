// The CUDA back end. This header needs none of CUDA's own, so plain C++ can include it.
#pragma once

#include <string_view>
#include <vector>

#include "compute/device/device.h"

struct CUstream_st;

namespace warpglass {

/// Lists the usable GPUs. Throws DeviceError, with the remedy, if there is no usable driver or card.
std::vector<DeviceInfo> cuda_devices();
std::shared_ptr<Device> open_cuda_device(const DeviceInfo& info);

/// Compiles `source` with NVRTC, for an architecture such as 90, and loads it.
std::shared_ptr<Program> build_cuda_program(Device& device, const std::string& source, int architecture);

/// Returns a queue of a CUDA device as a cudaStream_t, and makes that device this thread's current one.
CUstream_st* cuda_stream(Device& device, Queue queue = Queue::solver);
/// The device's compute capability, such as 90 for 9.0.
int cuda_architecture(Device& device);

/// Throws DeviceError unless `status`, a cudaError_t, is success. `action` says what was being done.
void check_cuda(int status, std::string_view action);

}  // namespace warpglass
