#pragma once

#include <span>
#include <vector>

#include "compute/base/value.h"
#include "compute/device/cpu/loops.h"
#include "compute/device/device_info.h"

namespace warpglass {

/// One way to run a benchmark on a given piece of hardware.
struct Contender {
  std::string label;
  DeviceInfo device;
  bool portable = false;
  int threads = cpu::thread_count();
  cpu::Vectors vectors = cpu::vectors();
  Values changes;  ///< To the parameters.
};

/// The other ways worth comparing with. On a GPU: each back end that drives the same card, with each kind of
/// kernel. On the CPU: portable kernels, scalar code, and one thread. OpenCL on a CPU has none, since its
/// timings say nothing about OpenCL on a GPU.
std::vector<Contender> rivals_of(const DeviceInfo& device, std::span<const Backend> tuned_for);

}  // namespace warpglass
