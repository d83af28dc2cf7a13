#pragma once

#include <string_view>

#include "compute/device/device.h"

struct CUstream_st;

namespace warpglass {

/// Throws RunError, with the remedy, if there is no usable driver or card.
std::shared_ptr<Device> open_cuda_device();

/// Counts round the cards. With none, it does nothing.
void choose_cuda_device(int turn);

/// A queue of a CUDA device, as a cudaStream_t.
CUstream_st* cuda_stream(Device& device, Queue queue = Queue::solver);
int cuda_multiprocessors(Device& device);

/// Throws RunError unless `status`, a cudaError_t, is success. `action` says what was being done.
void check_cuda(int status, std::string_view action);

}  // namespace warpglass
