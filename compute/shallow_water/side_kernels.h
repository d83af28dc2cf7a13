// The boundaries that drive the water: a wave, an inflow and a level. Each overwrites ghosts that fill_ghosts
// has made open. Heights are measured from the solver's datum.
#pragma once

#include "compute/shallow_water/water_kernels.h"

typedef struct {
  float time, level;
} WaveSample;

/// Gives the ghosts of a wave boundary the wave's level and the interior's velocity. Once the series
/// ends it leaves them as fill_ghosts made them: open.
KERNEL void make_wave(Item item, Grid grid, Water water, Boundaries boundaries, GLOBAL const Clock* clock,
                      int at_end, GLOBAL const WaveSample* wave, int samples, GLOBAL float* state) {
  const Ghost ghost = ghost_of(item, grid, boundaries);
  const float time = at_end ? clock->time.high : clock->time.high - clock->step.dt;
  if (!ghost.exists || ghost.kind != BOUNDARY_WAVE || time > wave[samples - 1].time) return;

  int before = 0;
  for (int after = samples - 1; after - before > 1;) {
    const int middle = (before + after) / 2;
    if (wave[middle].time <= time) {
      before = middle;
    } else {
      after = middle;
    }
  }
  const WaveSample first = wave[before];
  const WaveSample second = wave[before + 1];
  const float share = max_of(time - first.time, 0.0F) / max_of(second.time - first.time, 1e-30F);

  Conserved q = load(grid, state, ghost.source);
  const Cell inside = water_cell(water, q);
  q.amount = max_of(first.level + share * (second.level - first.level) - q.potential, 0.0F);
  q.momentum_x = q.amount * inside.u;
  q.momentum_y = q.amount * inside.v;
  store_flow(grid, state, ghost.index, q);
}

/// A stretch of time, cut into equal intervals, at whose ends the boundaries' formulas are known.
typedef struct {
  Time start;
  float interval;
  int intervals;
  int longest_side;
} Stretch;

/// A subcritical side takes one condition from outside and one from inside: so an inflow keeps the depth,
/// and a level the discharge.
KERNEL void drive_sides(Item item, Grid grid, Water water, Boundaries boundaries, GLOBAL const Clock* clock,
                        int at_end, GLOBAL const Stretch* stretches, GLOBAL const float* samples,
                        GLOBAL float* state) {
  const Ghost ghost = ghost_of(item, grid, boundaries);
  if (!ghost.exists || ghost.kind < BOUNDARY_INFLOW) return;
  const Stretch stretch = *stretches;
  const float elapsed = time_between(stretch.start, at_end ? clock->time : clock->began) / stretch.interval;
  const float place = min_of(max_of(elapsed, 0.0F), (float)stretch.intervals);
  const int before = (int)min_of(place, (float)(stretch.intervals - 1));
  const Index first = (Index)(before * SIDES + ghost.side) * stretch.longest_side + item.x;
  const float rise = samples[first + (Index)SIDES * stretch.longest_side] - samples[first];
  const float wanted = samples[first] + (place - (float)before) * rise;

  Conserved q = load(grid, state, ghost.source);
  const int vertical = ghost.side < SIDE_BOTTOM;
  const float inwards = ghost.side == SIDE_LEFT || ghost.side == SIDE_BOTTOM ? 1.0F : -1.0F;
  float entering = inwards * (vertical ? q.momentum_x : q.momentum_y);
  float sliding = vertical ? q.momentum_y : q.momentum_x;
  if (ghost.kind == BOUNDARY_INFLOW && wanted > 0.0F) {
    // Onto dry or steep ground it enters at the critical depth, where it is as fast as its own waves.
    const float critical = 1.0F / inverse_cube_root(max_of(wanted * wanted / water.gravity, 1e-30F));
    q.amount = max_of(q.amount, critical);
    entering = wanted;
    sliding = 0.0F;
  } else if (ghost.kind == BOUNDARY_INFLOW) {
    entering = -entering;
  } else if (-entering <= q.amount * sqrtf(water.gravity * q.amount)) {
    // Water that leaves faster than its waves cannot hear of the level outside.
    const float depth = max_of(wanted - q.potential, 0.0F);
    const float kept = depth < q.amount ? depth / q.amount : 1.0F;
    q.amount = depth;
    entering *= kept;
    sliding *= kept;
  }
  q.momentum_x = vertical ? inwards * entering : sliding;
  q.momentum_y = vertical ? sliding : inwards * entering;
  if (q.potential < WALL_HEIGHT) store_flow(grid, state, ghost.index, q);
}
