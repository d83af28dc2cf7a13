#pragma once

#include "compute/device/buffer.h"
#include "compute/finite_volume/clock_kernels.h"

namespace warpglass {

/// The memory that one stage reads and writes.
struct StageBuffers {
  const Buffer<Clock>* clock;
  const Buffer<float>* first;  ///< The state at the start of the step.
  const Buffer<float>* from;
  Buffer<float>* to;
  Buffer<unsigned>* fastest;  ///< A tuned stage leaves its largest crossing rate here.
};

}  // namespace warpglass
