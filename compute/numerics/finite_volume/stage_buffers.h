// The buffers that a solver's host code hands to the kernels of one stage.
#pragma once

#include "compute/device/buffer.h"
#include "compute/numerics/finite_volume/clock_kernels.h"
#include "compute/numerics/finite_volume/minmod_kernels.h"
#include "compute/numerics/finite_volume/runge_kutta_kernels.h"

namespace warpglass {

/// The memory that one stage reads and writes.
struct StageBuffers {
  const Buffer<Clock>* clock;
  const Buffer<float>* start;  ///< The state at the start of the step.
  Buffer<float>* from;         ///< The stage's input. Only its ghost cells change.
  Buffer<float>* to;
  Buffer<unsigned>* max_rate;  ///< A tuned stage leaves its largest crossing rate here.
};

/// The launch size of a kernel that finds the largest crossing rate.
inline Size max_rate_threads(Size cells) {
  return {cells.x, (cells.y + ROWS_PER_THREAD - 1) / ROWS_PER_THREAD};
}

}  // namespace warpglass
