// What goes into the water and what is read out of it: the wave maker, drops, gauges and fields.
// Heights here are measured from the solver's datum, unless a kernel is given it.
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

KERNEL void drop_water(Item item, Grid grid, Patch patch, float height, GLOBAL float* state) {
  const Index i = cell_index(grid, item.x, item.y);
  const float added = height * patch_weight(patch, item.x, item.y);
  state[i] += load(grid, state, i).potential < WALL_HEIGHT ? added : 0.0F;
}

typedef struct {
  Time time;
  float level;
} GaugeReading;

/// An item to a gauge. Each step of a batch fills its own row of `readings`.
KERNEL void read_gauges(Item item, Grid grid, GLOBAL const Clock* clock, GLOBAL const Index* cells,
                        int gauges, GLOBAL const float* state, GLOBAL GaugeReading* readings) {
  const Conserved q = load(grid, state, cells[item.x]);
  const GaugeReading reading = {clock->time, q.amount + q.potential};
  readings[clock->steps * gauges + item.x] = reading;
}

/// In the order of the simulation's list of fields.
enum { WATER_DEPTH, WATER_SURFACE, WATER_SPEED, WATER_U, WATER_V, WATER_BED };

KERNEL void water_field(Item item, Grid grid, Water water, int field, float datum, GLOBAL const float* state,
                        GLOBAL float* values) {
  const Cell cell = water_cell(water, load(grid, state, cell_index(grid, item.x, item.y)));
  float value = cell.amount;
  if (field == WATER_SURFACE) value = cell.head < WALL_HEIGHT ? cell.head + datum : not_a_number();
  if (field == WATER_SPEED) value = sqrtf(cell.u * cell.u + cell.v * cell.v);
  if (field == WATER_U) value = cell.u;
  if (field == WATER_V) value = cell.v;
  values[field_index(grid, item)] = value;
}
