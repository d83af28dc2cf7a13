// What the C text of a formula calls. On NVIDIA cards these are single special-function instructions,
// whose error is about that of rounding the argument to a float.
#pragma once

#include "compute/device/portable.h"

#ifdef __CUDA_ARCH__
PORTABLE float fast_sin(float a) { return __sinf(a); }
PORTABLE float fast_cos(float a) { return __cosf(a); }
PORTABLE float fast_exp(float a) { return __expf(a); }
PORTABLE float fast_log(float a) { return __logf(a); }
#elif defined(NATIVE_MATH)
PORTABLE float fast_sin(float a) { return native_sin(a); }
PORTABLE float fast_cos(float a) { return native_cos(a); }
PORTABLE float fast_exp(float a) { return native_exp(a); }
PORTABLE float fast_log(float a) { return native_log(a); }
#else
PORTABLE float fast_sin(float a) { return sin(a); }
PORTABLE float fast_cos(float a) { return cos(a); }
PORTABLE float fast_exp(float a) { return exp(a); }
PORTABLE float fast_log(float a) { return log(a); }
#endif
