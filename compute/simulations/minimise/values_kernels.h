// What a landscape's value can be.
#pragma once

#include "compute/device/portable.h"

enum { MOST_AXES = 5 };

/// The value where the mask fails: the largest float.
__device__ inline float masked_value(void) { return __uint_as_float(0x7F7FFFFFU); }

/// Not masked, not infinite, and not NaN.
__device__ inline int is_usable(float value) { return fabsf(value) < masked_value(); }
