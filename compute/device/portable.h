// What portable kernels need beyond CUDA's own names. They are written in the C that C++, CUDA and OpenCL
// C 1.2 share: structs go by value, and there are no references, templates, overloads or doubles.
//
// There are two kinds of kernel. A __global__ function is ordinary CUDA, and runs on GPUs and through OpenCL.
// A per-element kernel is a __device__ function whose first parameter is `ThreadIndex thread`. launch() calls
// it once for each thread of a grid, and so it also runs on the CPU. docs/architecture.md has an example.
#pragma once

#include "compute/device/cuda_names.h"

// OpenCL must be told which memory a pointer leads to. A kernel's own parameters are known to be global; any
// other pointer to global or shared memory needs one of these marks.
#if defined(__OPENCL_C_VERSION__)
#define GLOBAL_MEM __global
#define SHARED_MEM __local
typedef long Index;
#else
#define GLOBAL_MEM
#define SHARED_MEM
typedef long long Index;
#endif

// A GPU keeps an array in registers only if every loop over it is unrolled, so on a GPU both of these are
// `#pragma unroll`. A CPU unrolls the first kind of loop, and makes the second into vector instructions.
#if defined(__OPENCL_C_VERSION__) || defined(__CUDA_ARCH__)
#define UNROLL _Pragma("unroll")
#define UNROLL_OR_VECTORISE UNROLL
#elif defined(__clang__) || defined(__CUDACC__)
#define UNROLL
#define UNROLL_OR_VECTORISE
#else
#define UNROLL _Pragma("GCC unroll 16")
#define UNROLL_OR_VECTORISE _Pragma("GCC unroll 1")
#endif

/// A thread's position in its whole grid. In CUDA, that is blockIdx * blockDim + threadIdx along each axis.
typedef struct {
  int x, y;
} ThreadIndex;

/// The same in a 3D grid. A kernel whose first parameter has this type is queued with launch_3d().
typedef struct {
  int x, y, z;
} ThreadIndex3;

#if defined(__OPENCL_C_VERSION__)

__device__ inline float min_of(float a, float b) { return fmin(a, b); }
__device__ inline float max_of(float a, float b) { return fmax(a, b); }
#ifdef NATIVE_MATH
__device__ inline float inverse_cube_root(float a) { return native_powr(a, -1.0F / 3.0F); }
#else
__device__ inline float inverse_cube_root(float a) { return 1.0F / cbrt(a); }
#endif
__device__ inline float relaxed_load(GLOBAL_MEM const float* address) { return *address; }

#elif defined(__CUDACC__) || defined(__CUDACC_RTC__)

__device__ inline float min_of(float a, float b) { return fminf(a, b); }
__device__ inline float max_of(float a, float b) { return fmaxf(a, b); }
__device__ inline float inverse_cube_root(float a) { return __powf(a, -1.0F / 3.0F); }
__device__ inline float relaxed_load(const float* address) { return *address; }

#else

// These stand for fminf and fmaxf. With ?: each is one vector instruction, where fminf stays a slow call.
inline float min_of(float a, float b) { return a < b ? a : b; }
inline float max_of(float a, float b) { return a > b ? a : b; }

/// Unlike cbrtf this vectorises. A float's bits are nearly its logarithm, so dividing them by -3 is a
/// first guess, and three Newton steps make it exact to rounding.
inline float inverse_cube_root(float a) {
  float root = __uint_as_float(0x54A20000U - (unsigned)(int)((float)(int)__float_as_uint(a) * (1.0F / 3.0F)));
  root *= (4.0F - a * root * root * root) * (1.0F / 3.0F);
  root *= (4.0F - a * root * root * root) * (1.0F / 3.0F);
  return root * (4.0F - a * root * root * root) * (1.0F / 3.0F);
}

/// Reads a value that other threads may be changing, so the result can be out of date.
inline float relaxed_load(const float* address) {
  float value = 0;
  __atomic_load(address, &value, __ATOMIC_RELAXED);
  return value;
}

#endif

__device__ inline int clamp_index(int index, int count) {
  return index < 0 ? 0 : (index < count ? index : count - 1);
}
__device__ inline float not_a_number(void) { return __uint_as_float(0x7FC00000U); }
__device__ inline float infinity(void) { return __uint_as_float(0x7F800000U); }

/// Gives an unsigned key that sorts as the float does. Negative floats have all their bits flipped, since
/// they sort backwards, and the others have only the sign bit flipped.
__device__ inline unsigned float_to_key(float value) {
  const unsigned bits = __float_as_uint(value);
  return (bits & 0x80000000U) != 0 ? ~bits : bits | 0x80000000U;
}
__device__ inline float key_to_float(unsigned key) {
  return __uint_as_float((key & 0x80000000U) != 0 ? key & 0x7FFFFFFFU : ~key);
}

/// CUDA has no atomicMin for floats. Their bits sort as integers do, but backwards below zero.
__device__ inline void atomic_min_float(GLOBAL_MEM float* address, float value) {
  if (value < 0.0F) {
    atomicMax((GLOBAL_MEM unsigned*)address, __float_as_uint(value));
  } else {
    atomicMin((GLOBAL_MEM int*)address, (int)__float_as_uint(fabsf(value)));
  }
}

/// The same, but it first reads the minimum, which spares most calls their atomic. It ignores NaN.
__device__ inline void atomic_min_float_if_lower(GLOBAL_MEM float* address, float value) {
  if (value < relaxed_load(address)) atomic_min_float(address, value);
}

/// Adds to a 64-bit count, stored low word first, without the 64-bit atomics that OpenCL may lack.
__device__ inline void atomic_add_64(GLOBAL_MEM unsigned* words, unsigned count) {
  if (count > 0 && atomicAdd(words, count) > ~count) atomicAdd(words + 1, 1U);
}
