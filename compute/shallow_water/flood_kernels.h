// What a flood leaves behind: how deep each cell has been, and when the water came.
#pragma once

#include "compute/shallow_water/water_kernels.h"

/// A wave takes at least this many steps over a cell, at the usual CFL number.
enum { STEPS_BETWEEN_RECORDS = 4 };

/// Until the water arrives, `arrivals` holds minus the depth that will count as its arrival.
KERNEL void record_flood(Item item, Grid grid, GLOBAL const Clock* clock, GLOBAL const float* state,
                         GLOBAL float* deepest, GLOBAL float* arrivals) {
  // A step that was queued but not taken must leave no trace, or the slicing of a run would show.
  if (clock->count % STEPS_BETWEEN_RECORDS != 0 || clock->step.dt == 0.0F) return;
  const Index i = field_index(grid, item);
  const float depth = state[cell_index(grid, item.x, item.y)];
  // Only a new record can be an arrival, so most cells need two loads and no store.
  if (!(depth > deepest[i])) return;
  deepest[i] = depth;
  if (arrivals[i] < 0.0F && depth > -arrivals[i]) arrivals[i] = clock->time.high;
}

/// Either map, brought up to the present.
KERNEL void flood_field(Item item, Grid grid, int of_arrival, float time, GLOBAL const float* state,
                        GLOBAL const float* record, GLOBAL float* values) {
  const Index i = field_index(grid, item);
  const float depth = state[cell_index(grid, item.x, item.y)];
  const float arrival = record[i] >= 0.0F ? record[i] : (depth > -record[i] ? time : not_a_number());
  values[i] = of_arrival ? arrival : max_of(record[i], depth);
}
