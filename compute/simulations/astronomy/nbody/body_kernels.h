// The gravity of one body on another, with G = 1 and Plummer softening ε:
//   a = m r / (|r|² + ε²)^(3/2),   φ = −m / (|r|² + ε²)^(1/2).
// PRECISION chooses the arithmetic:
//
//   0  single         all in float
//   1  double-single  each position, velocity and long sum is the sum of two floats
//   2  double         all in double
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
#define ALIGN_16 __attribute__((aligned(16)))
#else
#define ALIGN_16 alignas(16)
#endif

/// Aligned like CUDA's float4, so that one instruction loads it. Beside a position, w is the mass. Beside an
/// acceleration, w is the potential.
typedef struct ALIGN_16 {
  Real x, y, z, w;
} Real4;

/// A Real4 at the run's full precision. In double-single, `low` holds what rounding has left out of `high`.
typedef struct {
  Real4 high;
#if PRECISION == 1
  Real4 low;
#endif
} Precise4;

/// A position in x, y and z, and a mass in w.
typedef Precise4 Body;

#if defined(__OPENCL_C_VERSION__) && defined(NATIVE_MATH) && PRECISION < 2
__device__ inline Real inverse_sqrt(Real a) { return native_rsqrt(a); }
#elif defined(__OPENCL_C_VERSION__) || defined(__CUDA_ARCH__)
__device__ inline Real inverse_sqrt(Real a) { return rsqrt(a); }
#else
__device__ inline Real inverse_sqrt(Real a) { return 1 / sqrt(a); }
#endif

__device__ inline Real4 zero4(void) {
  const Real4 zero = {0, 0, 0, 0};
  return zero;
}

__device__ inline Precise4 precise_zero4(void) {
  Precise4 zero;
  zero.high = zero4();
#if PRECISION == 1
  zero.low = zero4();
#endif
  return zero;
}

#if PRECISION == 1

/// Adds to high + low by Knuth's TwoSum, which recovers exactly what its first line rounds away.
__device__ inline void two_sum(float* high, float* low, float term) {
  const float sum = *high + term;
  const float added = sum - *high;
  const float error = (*high - (sum - added)) + (term - added) + *low;
  *high = sum + error;
  *low = error - (*high - sum);
}

__device__ inline void add_to(Precise4* sum, Real4 term) {
  two_sum(&sum->high.x, &sum->low.x, term.x);
  two_sum(&sum->high.y, &sum->low.y, term.y);
  two_sum(&sum->high.z, &sum->low.z, term.z);
  two_sum(&sum->high.w, &sum->low.w, term.w);
}

/// The high parts of nearby bodies cancel exactly, so r keeps all its digits however far they are from the
/// origin.
__device__ inline Real4 displacement(Body from, Body to) {
  const Real4 r = {(to.high.x - from.high.x) + (to.low.x - from.low.x),
                   (to.high.y - from.high.y) + (to.low.y - from.low.y),
                   (to.high.z - from.high.z) + (to.low.z - from.low.z), 0};
  return r;
}

#else

__device__ inline void add_to(Precise4* sum, Real4 term) {
  sum->high.x += term.x;
  sum->high.y += term.y;
  sum->high.z += term.z;
  sum->high.w += term.w;
}

__device__ inline Real4 displacement(Body from, Body to) {
  const Real4 r = {to.high.x - from.high.x, to.high.y - from.high.y, to.high.z - from.high.z, 0};
  return r;
}

#endif

/// One interaction. In single precision it costs twelve instructions and a reciprocal square root. A body
/// adds zero to its own acceleration, so it needs no test, unless there is no softening to prevent 0/0.
__device__ inline void add_acceleration(Real4* a, Body target, Body source, Real softening2, int unsoftened) {
  const Real4 r = displacement(target, source);
  const Real r2 = softening2 + r.x * r.x + r.y * r.y + r.z * r.z;
  const Real inverse_r = !unsoftened || r2 > 0 ? inverse_sqrt(r2) : 0;
  const Real m_over_r3 = (source.high.w * inverse_r) * (inverse_r * inverse_r);
  a->x += m_over_r3 * r.x;
  a->y += m_over_r3 * r.y;
  a->z += m_over_r3 * r.z;
}

/// Adds the source's potential at the target to phi->w. A body's softened potential on itself is not zero, so
/// the caller must say when the two are the same.
__device__ inline void add_potential(Real4* phi, Body target, Body source, Real softening2, int is_self) {
  const Real4 r = displacement(target, source);
  const Real r2 = softening2 + r.x * r.x + r.y * r.y + r.z * r.z;
  phi->w -= !is_self && r2 > 0 ? source.high.w * inverse_sqrt(r2) : 0;
}

/// Advances a velocity by an acceleration (a kick), or a position by a velocity (a drift).
__device__ inline void integrate(Precise4* value, Real4 rate, Real dt) {
  const Real4 change = {rate.x * dt, rate.y * dt, rate.z * dt, 0};
  add_to(value, change);
}
