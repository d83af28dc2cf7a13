#pragma once

#include "compute/device/buffer.h"
#include "compute/numerics/finite_volume/clock_kernels.h"

namespace warpglass {

/// The memory that one stage reads and writes.
struct StageBuffers {
  const Buffer<Clock>* clock;
  const Buffer<float>* first;  ///< The state at the start of the step.
  Buffer<float>* from;         ///< Only its ghosts change.
  Buffer<float>* to;
  Buffer<unsigned>* fastest;  ///< A tuned stage leaves its largest crossing rate here.
};

/// Makes `between` hold the states between so many stages. Each starts as a copy, for what a stage may not
/// write: fixed ghosts, and dry land.
inline void fit_between_stages(std::vector<Buffer<float>>& between, std::size_t stages,
                               const Buffer<float>& state) {
  between.resize(stages > 1 ? stages - 1 : 1);
  for (Buffer<float>& planes : between) {
    if (planes.size() == 0) planes = Buffer<float>(state.device(), state.size());
    planes.copy_from(state);
  }
}

}  // namespace warpglass
