// The dialect of kernels whose items work together in groups, which CUDA calls blocks. They are compiled at
// run time, by NVRTC or OpenCL, and have no Item: each asks where it is.
#pragma once

#include "compute/device/portable.h"

// GROUP_KERNEL(size, together) marks a kernel for groups of `size` items, and asks CUDA for few enough
// registers that a multiprocessor can hold `together` of them. SHARED marks an array that a group shares, and
// IN_SHARED a pointer into one. GRID_KERNEL marks a kernel for groups of any size.
#ifdef __OPENCL_C_VERSION__

#define GROUP_KERNEL(size, together) __kernel __attribute__((reqd_work_group_size(size, 1, 1))) void
#define GRID_KERNEL __kernel void
#define SHARED __local
#define IN_SHARED __local
#define four_floats(x, y, z, w) ((float4)(x, y, z, w))
PORTABLE int place_in_group(void) { return (int)get_local_id(0); }
PORTABLE int group_x(void) { return (int)get_group_id(0); }
PORTABLE int group_y(void) { return (int)get_group_id(1); }
PORTABLE int group_size(void) { return (int)get_local_size(0); }
PORTABLE int grid_size(void) { return (int)get_global_size(0); }
#define wait_for_group() barrier(CLK_LOCAL_MEM_FENCE)
PORTABLE void count_in_shared(IN_SHARED unsigned* counter, unsigned count) { atomic_add(counter, count); }

#else

#define GROUP_KERNEL(size, together) extern "C" __global__ void __launch_bounds__(size, together)
#define GRID_KERNEL extern "C" __global__ void
#define SHARED __shared__
#define IN_SHARED
#define four_floats(x, y, z, w) make_float4(x, y, z, w)
PORTABLE int place_in_group(void) { return (int)threadIdx.x; }
PORTABLE int group_x(void) { return (int)blockIdx.x; }
PORTABLE int group_y(void) { return (int)blockIdx.y; }
PORTABLE int group_size(void) { return (int)blockDim.x; }
PORTABLE int grid_size(void) { return (int)(gridDim.x * blockDim.x); }
#define wait_for_group() __syncthreads()
PORTABLE void count_in_shared(unsigned* counter, unsigned count) { atomicAdd(counter, count); }

#endif

PORTABLE int place_in_grid(void) { return group_x() * group_size() + place_in_group(); }
