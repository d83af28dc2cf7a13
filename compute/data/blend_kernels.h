#pragma once

#include "compute/device/portable.h"

KERNEL void blend_fields(Item item, int columns, float fraction, GLOBAL const float* before,
                         GLOBAL const float* after, GLOBAL float* blended) {
  const Index i = (Index)item.y * columns + item.x;
  blended[i] = before[i] + fraction * (after[i] - before[i]);
}
