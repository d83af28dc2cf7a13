// Direct summation by groups, compiled at run time as plain_kernels.h is, and with TARGETS.
#pragma once

#include "compute/device/portable.h"
#include "compute/simulations/astronomy/nbody/plain_kernels.h"

/// The paper's kernel. A group copies a tile of bodies into shared memory, an item to a body, and then each
/// item takes the pull of them all.
__global__ void __launch_bounds__(BODY_TILE, 1)
    pull_by_tiles(Pulling pulling, Real softening_squared, const Body* bodies, Body* sums) {
  __shared__ Body tile[BODY_TILE];
  const int target = pulling.first_target + (int)blockIdx.x * BODY_TILE + (int)threadIdx.x;
  const Body own = bodies[target];
  Body sum = nothing();
  for (int first = first_source_of(pulling, (int)blockIdx.y); first < end_source_of(pulling, (int)blockIdx.y);
       first += BODY_TILE) {
    __syncthreads();
    tile[(int)threadIdx.x] = bodies[first + (int)threadIdx.x];
    __syncthreads();
    Four pull = zeros();
    for (int j = 0; j < BODY_TILE; ++j) add_pull(&pull, own, tile[j], softening_squared, UNSOFTENED);
    add_to(&sum, pull);
  }
  keep_sum(pulling, (int)blockIdx.y, target, sum, sums);
}

/// The same with TARGETS bodies to an item, in registers. A load from the tile and a turn of the loop then
/// serve them all, which leaves almost nothing but the arithmetic.
__global__ void __launch_bounds__(BODY_TILE, 1)
    pull_in_registers(Pulling pulling, Real softening_squared, const Body* bodies, Body* sums) {
  __shared__ Body tile[BODY_TILE];
  const int target = pulling.first_target + (int)blockIdx.x * BODY_TILE * TARGETS + (int)threadIdx.x;
  Body own[TARGETS], sum[TARGETS];
  UNROLL
  for (int i = 0; i < TARGETS; ++i) {
    own[i] = bodies[clamp_index(target + i * BODY_TILE, pulling.count)];
    sum[i] = nothing();
  }
  for (int first = first_source_of(pulling, (int)blockIdx.y); first < end_source_of(pulling, (int)blockIdx.y);
       first += BODY_TILE) {
    __syncthreads();
    tile[(int)threadIdx.x] = bodies[first + (int)threadIdx.x];
    __syncthreads();
    Four pull[TARGETS];
    UNROLL
    for (int i = 0; i < TARGETS; ++i) pull[i] = zeros();
#pragma unroll 8

    for (int j = 0; j < BODY_TILE; ++j) {
      const Body other = tile[j];
      UNROLL
      for (int i = 0; i < TARGETS; ++i) add_pull(&pull[i], own[i], other, softening_squared, UNSOFTENED);
    }
    UNROLL
    for (int i = 0; i < TARGETS; ++i) add_to(&sum[i], pull[i]);
  }
  UNROLL
  for (int i = 0; i < TARGETS; ++i) {
    if (target + i * BODY_TILE < pulling.count)
      keep_sum(pulling, (int)blockIdx.y, target + i * BODY_TILE, sum[i], sums);
  }
}
