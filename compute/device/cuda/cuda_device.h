#pragma once

#include <string_view>
#include <vector>

#include "compute/device/device.h"

struct CUstream_st;

namespace warpglass {

/// Throws DeviceError, with the remedy, if there is no usable driver or card.
std::vector<DeviceInfo> cuda_devices();
std::shared_ptr<Device> open_cuda_device(const DeviceInfo& info);

/// A queue of a CUDA device, as a cudaStream_t. It also makes that device this thread's current one.
CUstream_st* cuda_stream(Device& device, Queue queue = Queue::solver);
/// Its compute capability, as in 90 for 9.0.
int cuda_architecture(Device& device);

/// Throws DeviceError unless `status`, a cudaError_t, is success. `action` says what was being done.
void check_cuda(int status, std::string_view action);

}  // namespace warpglass
