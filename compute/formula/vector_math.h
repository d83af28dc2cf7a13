// The C library has vector versions of these, in libmvec, good to four units in the last place. Its own
// header only tells the compiler so under -ffast-math, which would cost us NaN. The double ones stay scalar,
// so that an initial condition has the same bits on every processor.
#pragma once

#include <cmath>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {
#pragma omp declare simd notinbranch
float sinf(float) noexcept;
#pragma omp declare simd notinbranch
float cosf(float) noexcept;
#pragma omp declare simd notinbranch
float expf(float) noexcept;
#pragma omp declare simd notinbranch
float logf(float) noexcept;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
