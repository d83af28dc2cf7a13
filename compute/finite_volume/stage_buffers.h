#pragma once

#include "compute/device/buffer.h"
#include "compute/finite_volume/clock_kernels.h"

namespace warpglass {

/// The memory that one stage reads and writes.
struct StageBuffers {
  const Buffer<Clock>* clock;
  const Buffer<float>* from;
  Buffer<float>* to;
  Buffer<unsigned>* rates;    ///< A portable stage writes every cell's crossing rate here,
  Buffer<unsigned>* fastest;  ///< and a tuned one only the largest, here.
};

}  // namespace warpglass
