// Direct summation with an item to a body, and the leapfrog. Compiled at run time, with PRECISION; and with
// UNSOFTENED as 1 if two bodies can be at no distance.
#pragma once

#include "compute/simulations/astronomy/nbody/body_kernels.h"
#include "compute/simulations/astronomy/nbody/layout_kernels.h"

PORTABLE int first_source_of(Pulling pulling, int part) { return pulling.first_source + part * pulling.run; }
PORTABLE int end_source_of(Pulling pulling, int part) {
  const int end = first_source_of(pulling, part + 1);
  return end < pulling.end_source ? end : pulling.end_source;
}

PORTABLE void keep_sum(Pulling pulling, int part, int target, Body sum, GLOBAL Body* sums) {
  GLOBAL Body* const own = sums + (Index)part * pulling.count + target;
  if (pulling.first_source > 0) add_to(&sum, own->high);
  *own = sum;
}

/// Every item reads every body from device memory. All items of a warp read the same one, which the cache
/// broadcasts.
KERNEL void pull_plainly(Item item, Pulling pulling, Real softening_squared, GLOBAL const Body* bodies,
                         GLOBAL Body* sums) {
  const int target = pulling.first_target + item.x;
  const Body own = bodies[target];
  Body sum = nothing();
  for (int first = first_source_of(pulling, item.y); first < end_source_of(pulling, item.y);
       first += BODY_TILE) {
    Four pull = zeros();
    for (int j = first; j < first + BODY_TILE; ++j)
      add_pull(&pull, own, bodies[j], softening_squared, UNSOFTENED);
    add_to(&sum, pull);
  }
  keep_sum(pulling, item.y, target, sum, sums);
}

KERNEL void find_potentials(Item item, Pulling pulling, Real softening_squared, GLOBAL const Body* bodies,
                            GLOBAL Body* sums) {
  const int target = pulling.first_target + item.x;
  const Body own = bodies[target];
  Body sum = nothing();
  for (int first = first_source_of(pulling, item.y); first < end_source_of(pulling, item.y);
       first += BODY_TILE) {
    Four pull = zeros();
    for (int j = first; j < first + BODY_TILE; ++j)
      add_potential(&pull, own, bodies[j], softening_squared, j == target);
    add_to(&sum, pull);
  }
  keep_sum(pulling, item.y, target, sum, sums);
}

KERNEL void add_parts(Item item, int count, int parts, GLOBAL const Body* sums, GLOBAL Body* totals) {
  Body total = sums[item.x];
  for (int part = 1; part < parts; ++part) add_to(&total, sums[(Index)part * count + item.x].high);
  totals[item.x] = total;
}

/// A kick, and then a drift.
KERNEL void kick_and_drift(Item item, Real kick_time, Real drift_time, GLOBAL const Body* pulls,
                           GLOBAL Body* velocities, GLOBAL Body* bodies) {
  Body velocity = velocities[item.x];
  Body body = bodies[item.x];
  move_on(&velocity, pulls[item.x].high, kick_time);
  move_on(&body, velocity.high, drift_time);
  velocities[item.x] = velocity;
  bodies[item.x] = body;
}
