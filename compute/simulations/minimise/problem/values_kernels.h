// How kernels mark a masked point, and tell a usable value from one that a search must skip.
#pragma once

#include "compute/device/portable.h"

enum { MAX_AXES = 5 };

/// Masked points have this value, which is the largest float.
__device__ inline float masked_value(void) { return __uint_as_float(0x7F7FFFFFU); }

/// A value is usable unless it is masked, infinite or NaN.
__device__ inline int is_usable(float value) { return fabsf(value) < masked_value(); }
