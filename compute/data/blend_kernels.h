// Linear interpolation between two time steps, which slow motion shows.
#pragma once

#include "compute/device/portable.h"

__device__ inline void blend_fields(ThreadIndex thread, int columns, float fraction, const float* before,
                                    const float* after, float* blended) {
  const Index i = (Index)thread.y * columns + thread.x;
  blended[i] = before[i] + fraction * (after[i] - before[i]);
}
