// Direct summation with an item to a body, and the leapfrog. Compiled at run time, with PRECISION; and with
// UNSOFTENED as 1 if two bodies can be at no distance.
#pragma once

#include "compute/simulations/astronomy/nbody/body_kernels.h"
#include "compute/simulations/astronomy/nbody/layout_kernels.h"

__device__ inline int first_source_of(Pulling pulling, int part) {
  return pulling.first_source + part * pulling.run;
}
__device__ inline int end_source_of(Pulling pulling, int part) {
  const int end = first_source_of(pulling, part + 1);
  return end < pulling.end_source ? end : pulling.end_source;
}

__device__ inline void keep_sum(Pulling pulling, int part, int target, Body sum, GLOBAL_MEM Body* sums) {
  GLOBAL_MEM Body* const own = sums + (Index)part * pulling.count + target;
  if (pulling.first_source > 0) add_to(&sum, own->high);
  *own = sum;
}

/// Every item reads every body from device memory. All items of a warp read the same one, which the cache
/// broadcasts.
__device__ inline void pull_plainly(ThreadIndex thread, Pulling pulling, Real softening_squared,
                                    const Body* bodies, Body* sums) {
  const int target = pulling.first_target + thread.x;
  const Body own = bodies[target];
  Body sum = nothing();
  for (int first = first_source_of(pulling, thread.y); first < end_source_of(pulling, thread.y);
       first += BODY_TILE) {
    Four pull = zeros();
    for (int j = first; j < first + BODY_TILE; ++j)
      add_pull(&pull, own, bodies[j], softening_squared, UNSOFTENED);
    add_to(&sum, pull);
  }
  keep_sum(pulling, thread.y, target, sum, sums);
}

__device__ inline void find_potentials(ThreadIndex thread, Pulling pulling, Real softening_squared,
                                       const Body* bodies, Body* sums) {
  const int target = pulling.first_target + thread.x;
  const Body own = bodies[target];
  Body sum = nothing();
  for (int first = first_source_of(pulling, thread.y); first < end_source_of(pulling, thread.y);
       first += BODY_TILE) {
    Four pull = zeros();
    for (int j = first; j < first + BODY_TILE; ++j)
      add_potential(&pull, own, bodies[j], softening_squared, j == target);
    add_to(&sum, pull);
  }
  keep_sum(pulling, thread.y, target, sum, sums);
}

__device__ inline void add_parts(ThreadIndex thread, int count, int parts, const Body* sums, Body* totals) {
  Body total = sums[thread.x];
  for (int part = 1; part < parts; ++part) add_to(&total, sums[(Index)part * count + thread.x].high);
  totals[thread.x] = total;
}

/// A kick, and then a drift.
__device__ inline void kick_and_drift(ThreadIndex thread, Real kick_time, Real drift_time, const Body* pulls,
                                      Body* velocities, Body* bodies) {
  Body velocity = velocities[thread.x];
  Body body = bodies[thread.x];
  move_on(&velocity, pulls[thread.x].high, kick_time);
  move_on(&body, velocity.high, drift_time);
  velocities[thread.x] = velocity;
  bodies[thread.x] = body;
}
