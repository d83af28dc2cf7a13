// Bodies and their pull on each other, with G = 1, in each of three precisions. PRECISION chooses one:
//
//   0  single         all in float
//   1  double-single  a position or velocity is the sum of two floats, and so is a long sum of pulls
//   2  double          all in double
#pragma once

#include "compute/device/portable.h"

#if PRECISION == 2
#ifdef __OPENCL_C_VERSION__
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef double Real;
#else
typedef float Real;
#endif

#if defined(__OPENCL_C_VERSION__)
#define FOUR_ALIGNED __attribute__((aligned(16)))
#else
#define FOUR_ALIGNED alignas(16)
#endif

/// A position and a mass; a velocity; or a pull and a potential. It is one load.
typedef struct FOUR_ALIGNED {
  Real x, y, z, w;
} Four;

/// The same, with what rounding has left out of it.
typedef struct {
  Four high;
#if PRECISION == 1
  Four low;
#endif
} Body;

#if defined(__OPENCL_C_VERSION__) && defined(NATIVE_MATH) && PRECISION < 2
__device__ inline Real inverse_root(Real a) { return native_rsqrt(a); }
#elif defined(__OPENCL_C_VERSION__) || defined(__CUDA_ARCH__)
__device__ inline Real inverse_root(Real a) { return rsqrt(a); }
#else
__device__ inline Real inverse_root(Real a) { return 1 / sqrt(a); }
#endif

__device__ inline Four zeros(void) {
  const Four none = {0, 0, 0, 0};
  return none;
}

__device__ inline Body nothing(void) {
  Body none;
  none.high = zeros();
#if PRECISION == 1
  none.low = zeros();
#endif
  return none;
}

#if PRECISION == 1

/// Knuth's sum, which finds exactly what its first line rounds away.
__device__ inline void add_exactly(float* high, float* low, float more) {
  const float sum = *high + more;
  const float taken = sum - *high;
  const float lost = (*high - (sum - taken)) + (more - taken) + *low;
  *high = sum + lost;
  *low = lost - (*high - sum);
}

__device__ inline void add_to(Body* body, Four more) {
  add_exactly(&body->high.x, &body->low.x, more.x);
  add_exactly(&body->high.y, &body->low.y, more.y);
  add_exactly(&body->high.z, &body->low.z, more.z);
  add_exactly(&body->high.w, &body->low.w, more.w);
}

/// Nearby high parts cancel exactly, so a small gap keeps all its digits however far out it lies.
__device__ inline Four gap_between(Body from, Body to) {
  const Four gap = {(to.high.x - from.high.x) + (to.low.x - from.low.x),
                    (to.high.y - from.high.y) + (to.low.y - from.low.y),
                    (to.high.z - from.high.z) + (to.low.z - from.low.z), 0};
  return gap;
}

#else

__device__ inline void add_to(Body* body, Four more) {
  body->high.x += more.x;
  body->high.y += more.y;
  body->high.z += more.z;
  body->high.w += more.w;
}

__device__ inline Four gap_between(Body from, Body to) {
  const Four gap = {to.high.x - from.high.x, to.high.y - from.high.y, to.high.z - from.high.z, 0};
  return gap;
}

#endif

/// One interaction: in single precision, twelve operations and a reciprocal square root. A body's pull on
/// itself is zero, so it needs no test, unless nothing softens its 0/0.
__device__ inline void add_pull(Four* pull, Body own, Body other, Real softening_squared, int may_be_zero) {
  const Four gap = gap_between(own, other);
  const Real squared = softening_squared + gap.x * gap.x + gap.y * gap.y + gap.z * gap.z;
  const Real inverse = !may_be_zero || squared > 0 ? inverse_root(squared) : 0;
  const Real strength = (other.high.w * inverse) * (inverse * inverse);
  pull->x += strength * gap.x;
  pull->y += strength * gap.y;
  pull->z += strength * gap.z;
}

__device__ inline void add_potential(Four* pull, Body own, Body other, Real softening_squared, int is_own) {
  const Four gap = gap_between(own, other);
  const Real squared = softening_squared + gap.x * gap.x + gap.y * gap.y + gap.z * gap.z;
  pull->w -= !is_own && squared > 0 ? other.high.w * inverse_root(squared) : 0;
}

/// A velocity or a position, after `time` at that rate of change.
__device__ inline void move_on(Body* body, Four rate, Real time) {
  const Four change = {rate.x * time, rate.y * time, rate.z * time, 0};
  add_to(body, change);
}
