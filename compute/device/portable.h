// The dialect of portable kernels: the C that C++, CUDA and OpenCL C 1.2 share. Structs go by value;
// there are no references, templates, overloads or doubles. docs/architecture.md has an example.
#pragma once

// KERNEL marks a function that launch() runs once for each work item, PORTABLE one that kernels call,
// and GLOBAL a pointer to device memory.
#define KERNEL PORTABLE
#if defined(__OPENCL_C_VERSION__)
#define PORTABLE static inline
#define GLOBAL __global
typedef long Index;
#elif defined(__CUDACC_RTC__)
#define PORTABLE __device__ __forceinline__
#define GLOBAL
typedef long long Index;
#else
#ifdef __CUDACC__
#define PORTABLE __host__ __device__ __forceinline__
#else
#define PORTABLE inline
#endif
#define GLOBAL
#include <math.h>
typedef long long Index;
#endif

// A GPU keeps an array in registers only if every loop over it is unrolled. UNROLLED marks such a loop, and
// LANES one that a CPU should rather make into vector instructions.
#if defined(__OPENCL_C_VERSION__) || defined(__CUDA_ARCH__)
#define UNROLLED _Pragma("unroll")
#define LANES UNROLLED
#elif defined(__clang__) || defined(__CUDACC__)
#define UNROLLED
#define LANES
#else
#define UNROLLED _Pragma("GCC unroll 16")
#define LANES _Pragma("GCC unroll 1")
#endif

/// Every kernel's first argument: which work item this is.
typedef struct {
  int x, y;
} Item;

#if defined(__OPENCL_C_VERSION__)

#define sqrtf sqrt
#define fabsf fabs
#define fmaf fma
#define expf exp
#define logf log
#define acosf acos
#define copysignf copysign
PORTABLE float min_of(float a, float b) { return fmin(a, b); }
PORTABLE float max_of(float a, float b) { return fmax(a, b); }
#ifdef NATIVE_MATH
PORTABLE float inverse_cube_root(float a) { return native_powr(a, -1.0F / 3.0F); }
#else
PORTABLE float inverse_cube_root(float a) { return 1.0F / cbrt(a); }
#endif
PORTABLE unsigned bits_of(float a) { return as_uint(a); }
PORTABLE float from_bits(unsigned bits) { return as_float(bits); }
PORTABLE void count_one(GLOBAL unsigned* counter) { atomic_inc(counter); }
PORTABLE unsigned count_many(GLOBAL unsigned* counter, unsigned count) { return atomic_add(counter, count); }
PORTABLE void keep_largest(GLOBAL unsigned* largest, unsigned value) { atomic_max(largest, value); }
PORTABLE void atomic_set_bits(GLOBAL unsigned* word, unsigned bits) { atomic_or(word, bits); }
PORTABLE void keep_smallest(GLOBAL int* smallest, int value) { atomic_min(smallest, value); }
PORTABLE float glance_at(GLOBAL const float* shared) { return *shared; }

#elif defined(__CUDA_ARCH__)

PORTABLE float min_of(float a, float b) { return fminf(a, b); }
PORTABLE float max_of(float a, float b) { return fmaxf(a, b); }
PORTABLE float inverse_cube_root(float a) { return __powf(a, -1.0F / 3.0F); }
PORTABLE unsigned bits_of(float a) { return __float_as_uint(a); }
PORTABLE float from_bits(unsigned bits) { return __uint_as_float(bits); }
PORTABLE void count_one(unsigned* counter) { atomicAdd(counter, 1U); }
PORTABLE unsigned count_many(unsigned* counter, unsigned count) { return atomicAdd(counter, count); }
PORTABLE void keep_largest(unsigned* largest, unsigned value) { atomicMax(largest, value); }
PORTABLE void atomic_set_bits(unsigned* word, unsigned bits) { atomicOr(word, bits); }
PORTABLE void keep_smallest(int* smallest, int value) { atomicMin(smallest, value); }
PORTABLE float glance_at(const float* shared) { return *shared; }

#else

// With ?: these become one vector instruction; fminf, with its rules for NaN, stays a call.
PORTABLE float min_of(float a, float b) { return a < b ? a : b; }
PORTABLE float max_of(float a, float b) { return a > b ? a : b; }
PORTABLE unsigned bits_of(float a) { return __builtin_bit_cast(unsigned, a); }
PORTABLE float from_bits(unsigned bits) { return __builtin_bit_cast(float, bits); }
PORTABLE void count_one(unsigned* counter) { __atomic_fetch_add(counter, 1U, __ATOMIC_RELAXED); }
PORTABLE unsigned count_many(unsigned* counter, unsigned count) {
  return __atomic_fetch_add(counter, count, __ATOMIC_RELAXED);
}
PORTABLE void atomic_set_bits(unsigned* word, unsigned bits) {
  __atomic_fetch_or(word, bits, __ATOMIC_RELAXED);
}
PORTABLE void keep_largest(unsigned* largest, unsigned value) {
  unsigned seen = __atomic_load_n(largest, __ATOMIC_RELAXED);
  while (seen < value &&
         !__atomic_compare_exchange_n(largest, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
}

PORTABLE void keep_smallest(int* smallest, int value) {
  int seen = __atomic_load_n(smallest, __ATOMIC_RELAXED);
  while (seen > value &&
         !__atomic_compare_exchange_n(smallest, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
}
/// Reads what other items may be changing. The value can be out of date.
PORTABLE float glance_at(const float* shared) {
  float value = 0;
  __atomic_load(shared, &value, __ATOMIC_RELAXED);
  return value;
}

/// Unlike cbrtf this vectorises. A float's bits are nearly its logarithm, so dividing them by -3 is a
/// first guess, and three Newton steps make it exact to rounding.
PORTABLE float inverse_cube_root(float a) {
  float root = from_bits(0x54A20000U - (unsigned)(int)((float)(int)bits_of(a) * (1.0F / 3.0F)));
  root *= (4.0F - a * root * root * root) * (1.0F / 3.0F);
  root *= (4.0F - a * root * root * root) * (1.0F / 3.0F);
  return root * (4.0F - a * root * root * root) * (1.0F / 3.0F);
}

#endif

PORTABLE int clamp_index(int index, int count) { return index < 0 ? 0 : (index < count ? index : count - 1); }
PORTABLE float not_a_number(void) { return from_bits(0x7FC00000U); }
PORTABLE float infinity(void) { return from_bits(0x7F800000U); }

/// An atomic minimum of floats. Their bits sort as integers do, but backwards below zero.
PORTABLE void send_lowest(GLOBAL float* lowest, float value) {
  if (value < 0.0F) {
    keep_largest((GLOBAL unsigned*)lowest, bits_of(value));
  } else {
    keep_smallest((GLOBAL int*)lowest, (int)bits_of(fabsf(value)));
  }
}

/// The same, after a look that spares most calls their atomic. It passes over NaN.
PORTABLE void keep_lowest(GLOBAL float* lowest, float value) {
  if (value < glance_at(lowest)) send_lowest(lowest, value);
}

/// Adds to a 64-bit count, low word first, without the 64-bit atomics that OpenCL may lack.
PORTABLE void count_far(GLOBAL unsigned* words, unsigned count) {
  if (count > 0 && count_many(words, count) > ~count) count_one(words + 1);
}
