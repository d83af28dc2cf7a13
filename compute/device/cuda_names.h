// Kernels are spelt in CUDA. This header gives CUDA's names to the two other compilers that read them:
// OpenCL's, and the C++ compiler, which builds the per-element kernels for the CPU. Under CUDA it adds
// nothing.
#pragma once

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the names are CUDA's.
#if defined(__OPENCL_C_VERSION__)

#define __global__ __kernel
#define __device__ static
#define __host__
#define __shared__ __local
#define __restrict__ restrict
#define __launch_bounds__(threads, blocks_per_sm) __attribute__((reqd_work_group_size(threads, 1, 1)))
#define __syncthreads() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#define AXES_OF(query) ((uint3)((uint)query(0), (uint)query(1), (uint)query(2)))
#define threadIdx AXES_OF(get_local_id)
#define blockIdx AXES_OF(get_group_id)
#define blockDim AXES_OF(get_local_size)
#define gridDim AXES_OF(get_num_groups)

#define atomicAdd atomic_add
#define atomicMax atomic_max
#define atomicMin atomic_min
#define atomicOr atomic_or
#define atomicExch atomic_xchg

#define make_float4(x, y, z, w) ((float4)(x, y, z, w))
#define __float_as_uint as_uint
#define __uint_as_float as_float
#define sqrtf sqrt
#define fabsf fabs
#define fmaf fma
#define expf exp
#define logf log
#define log10f log10
#define powf pow
#define floorf floor
#define ceilf ceil
#define rintf rint
#define sinf sin
#define cosf cos
#define acosf acos
#define atan2f atan2
#define copysignf copysign

#elif !defined(__CUDACC__) && !defined(__CUDACC_RTC__)

// The CPU has no blocks, so it has no threadIdx, __shared__ or __syncthreads() either.
#include <math.h>

#ifndef __device__
#define __device__
#define __host__
#endif

inline unsigned __float_as_uint(float value) { return __builtin_bit_cast(unsigned, value); }
inline float __uint_as_float(unsigned bits) { return __builtin_bit_cast(float, bits); }

inline unsigned atomicAdd(unsigned* address, unsigned value) {
  return __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
}
inline void atomicOr(unsigned* address, unsigned bits) { __atomic_fetch_or(address, bits, __ATOMIC_RELAXED); }
inline void atomicMax(unsigned* address, unsigned value) {
  unsigned seen = __atomic_load_n(address, __ATOMIC_RELAXED);
  while (seen < value &&
         !__atomic_compare_exchange_n(address, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
}
inline unsigned atomicExch(unsigned* address, unsigned value) {
  return __atomic_exchange_n(address, value, __ATOMIC_RELAXED);
}
inline void atomicMin(unsigned* address, unsigned value) {
  unsigned seen = __atomic_load_n(address, __ATOMIC_RELAXED);
  while (seen > value &&
         !__atomic_compare_exchange_n(address, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
}
inline void atomicMin(int* address, int value) {
  int seen = __atomic_load_n(address, __ATOMIC_RELAXED);
  while (seen > value &&
         !__atomic_compare_exchange_n(address, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
}

#endif
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
