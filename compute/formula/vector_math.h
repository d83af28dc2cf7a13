// The C library has vector versions of these, in libmvec, good to four units in the last place. Its own
// header only tells the compiler so under -ffast-math, which would cost us NaN.
#pragma once

#include <cmath>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#define WARPGLASS_HAS_VECTOR_FORM(name)                                 \
  _Pragma("omp declare simd notinbranch") double name(double) noexcept; \
  _Pragma("omp declare simd notinbranch") float name##f(float) noexcept;

extern "C" {
WARPGLASS_HAS_VECTOR_FORM(sin)
WARPGLASS_HAS_VECTOR_FORM(cos)
WARPGLASS_HAS_VECTOR_FORM(exp)
WARPGLASS_HAS_VECTOR_FORM(log)
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

#undef WARPGLASS_HAS_VECTOR_FORM
