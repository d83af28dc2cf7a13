// Direct summation of gravity by three ever faster kernels, and the leapfrog integrator. It is compiled at
// run time, with three macros:
//
//   PRECISION           see body_kernels.h
//   UNSOFTENED          1 if the softened distance between two bodies can be zero
//   TARGETS_PER_THREAD  how many bodies a thread of the last kernel holds in registers
#pragma once

#include "compute/simulations/astronomy/nbody/body_kernels.h"
#include "compute/simulations/astronomy/nbody/layout_kernels.h"

__device__ inline int first_source(Interactions work, int part) {
  return work.first_source + part * work.sources_per_part;
}
__device__ inline int end_source(Interactions work, int part) {
  const int end = first_source(work, part + 1);
  return end < work.end_source ? end : work.end_source;
}

/// If the sources take several launches, each later one adds to what the first has stored.
__device__ inline void store_partial_sum(Interactions work, int part, int i, Precise4 sum,
                                         GLOBAL_MEM Precise4* sums) {
  GLOBAL_MEM Precise4* const stored = sums + (Index)part * work.count + i;
  if (work.first_source > 0) add_to(&sum, stored->high);
  *stored = sum;
}

/// One thread for each body, which reads every other body from global memory. All threads of a warp read the
/// same one, so the cache broadcasts it.
__device__ inline void accelerations_plain(ThreadIndex thread, Interactions work, Real softening2,
                                           const Body* bodies, Precise4* sums) {
  const int i = work.first_target + thread.x;
  const int part = thread.y;
  const Body target = bodies[i];
  Precise4 sum = precise_zero4();
  for (int first = first_source(work, part); first < end_source(work, part); first += BODY_TILE) {
    Real4 a = zero4();
    for (int j = first; j < first + BODY_TILE; ++j)
      add_acceleration(&a, target, bodies[j], softening2, UNSOFTENED);
    add_to(&sum, a);
  }
  store_partial_sum(work, part, i, sum, sums);
}

/// The kernel of Fluke and others (2011). A block copies a tile of bodies into shared memory, one for each
/// thread. Then every thread sums the acceleration from the whole tile.
__global__ void __launch_bounds__(BODY_TILE, 1)
    accelerations_tiled(Interactions work, Real softening2, const Body* bodies, Precise4* sums) {
  __shared__ Body tile[BODY_TILE];
  const int i = work.first_target + blockIdx.x * BODY_TILE + threadIdx.x;
  const int part = blockIdx.y;
  const Body target = bodies[i];
  Precise4 sum = precise_zero4();
  for (int first = first_source(work, part); first < end_source(work, part); first += BODY_TILE) {
    __syncthreads();  // Every thread has finished with the previous tile.
    tile[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();  // The new tile is complete.
    Real4 a = zero4();
    for (int j = 0; j < BODY_TILE; ++j) add_acceleration(&a, target, tile[j], softening2, UNSOFTENED);
    add_to(&sum, a);
  }
  store_partial_sum(work, part, i, sum, sums);
}

/// The tiled kernel, with several targets in each thread's registers. They share each load from the tile and
/// each iteration's loop overhead, which leaves almost nothing but the arithmetic.
__global__ void __launch_bounds__(BODY_TILE, 1)
    accelerations_in_registers(Interactions work, Real softening2, const Body* bodies, Precise4* sums) {
  __shared__ Body tile[BODY_TILE];
  const int i = work.first_target + blockIdx.x * BODY_TILE * TARGETS_PER_THREAD + threadIdx.x;
  const int part = blockIdx.y;
  Body target[TARGETS_PER_THREAD];
  Precise4 sum[TARGETS_PER_THREAD];
  UNROLL
  for (int k = 0; k < TARGETS_PER_THREAD; ++k) {
    target[k] = bodies[clamp_index(i + k * BODY_TILE, work.count)];
    sum[k] = precise_zero4();
  }
  for (int first = first_source(work, part); first < end_source(work, part); first += BODY_TILE) {
    __syncthreads();
    tile[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();
    Real4 a[TARGETS_PER_THREAD];
    UNROLL
    for (int k = 0; k < TARGETS_PER_THREAD; ++k) a[k] = zero4();
#pragma unroll 8
    for (int j = 0; j < BODY_TILE; ++j) {
      const Body source = tile[j];
      UNROLL
      for (int k = 0; k < TARGETS_PER_THREAD; ++k)
        add_acceleration(&a[k], target[k], source, softening2, UNSOFTENED);
    }
    UNROLL
    for (int k = 0; k < TARGETS_PER_THREAD; ++k) add_to(&sum[k], a[k]);
  }
  UNROLL
  for (int k = 0; k < TARGETS_PER_THREAD; ++k) {
    if (i + k * BODY_TILE < work.count) store_partial_sum(work, part, i + k * BODY_TILE, sum[k], sums);
  }
}

/// The potential at each body, which only the measurement of the energy needs.
__device__ inline void potentials_plain(ThreadIndex thread, Interactions work, Real softening2,
                                        const Body* bodies, Precise4* sums) {
  const int i = work.first_target + thread.x;
  const int part = thread.y;
  const Body target = bodies[i];
  Precise4 sum = precise_zero4();
  for (int first = first_source(work, part); first < end_source(work, part); first += BODY_TILE) {
    Real4 phi = zero4();
    for (int j = first; j < first + BODY_TILE; ++j)
      add_potential(&phi, target, bodies[j], softening2, j == i);
    add_to(&sum, phi);
  }
  store_partial_sum(work, part, i, sum, sums);
}

__device__ inline void add_partial_sums(ThreadIndex thread, int count, int parts, const Precise4* sums,
                                        Precise4* totals) {
  Precise4 total = sums[thread.x];
  for (int part = 1; part < parts; ++part) add_to(&total, sums[(Index)part * count + thread.x].high);
  totals[thread.x] = total;
}

/// A leapfrog step calls this twice: with dt/2 and dt, and then, after new accelerations, with dt/2 and 0.
__device__ inline void kick_and_drift(ThreadIndex thread, Real kick_dt, Real drift_dt,
                                      const Precise4* accelerations, Precise4* velocities, Body* bodies) {
  Precise4 velocity = velocities[thread.x];
  Body body = bodies[thread.x];
  integrate(&velocity, accelerations[thread.x].high, kick_dt);
  integrate(&body, velocity.high, drift_dt);
  velocities[thread.x] = velocity;
  bodies[thread.x] = body;
}
