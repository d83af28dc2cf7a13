// What goes into the water and what is read out of it: brushes, gauges and fields.
// Heights here are measured from the solver's datum, unless a kernel is given it.
#pragma once

#include "compute/shallow_water/water_kernels.h"

/// In the order of the simulation's list of tools.
enum { BRUSH_DROP, BRUSH_POUR, BRUSH_DRAIN, BRUSH_RAISE, BRUSH_DIG, BRUSH_WALL };

/// Water rises and falls with its bed, so only a wall or the drain loses any. Digging takes a wall away,
/// down to the first bed.
KERNEL void brush_water(Item item, Grid grid, Patch patch, int brush, float height, float datum,
                        GLOBAL const float* first_bed, GLOBAL float* state) {
  const float weight = patch_weight(patch, item.x, item.y);
  if (weight == 0.0F) return;
  const Index i = cell_index(grid, item.x, item.y);
  Conserved q = load(grid, state, i);
  if (q.potential >= WALL_HEIGHT) {
    const float bed = first_bed[field_index(grid, item)] - datum;
    if (brush == BRUSH_DIG && bed < WALL_HEIGHT) q.potential = bed;
  } else if (brush == BRUSH_DROP || brush == BRUSH_POUR) {
    q.amount += height * weight;
  } else if (brush == BRUSH_RAISE || brush == BRUSH_DIG) {
    q.potential += (brush == BRUSH_RAISE ? height : -height) * weight;
  } else if (brush == BRUSH_DRAIN || weight > 0.2F) {
    const float left = brush == BRUSH_DRAIN ? max_of(q.amount - height * weight, 0.0F) : 0.0F;
    const float kept = left > 0.0F ? left / q.amount : 0.0F;
    const Conserved rest = {left, kept * q.momentum_x, kept * q.momentum_y,
                            brush == BRUSH_WALL ? WALL_HEIGHT : q.potential};
    q = rest;
  }
  store(grid, state, i, q);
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
enum { WATER_DEPTH, WATER_SURFACE, WATER_SPEED, WATER_U, WATER_V, WATER_BED, WATER_MAX_DEPTH, WATER_ARRIVAL };

KERNEL void water_field(Item item, Grid grid, Water water, int field, float datum, GLOBAL const float* state,
                        GLOBAL float* values) {
  const Conserved q = load(grid, state, cell_index(grid, item.x, item.y));
  const Cell cell = water_cell(water, q);
  float value = cell.amount;
  if (field == WATER_SURFACE) value = cell.head < WALL_HEIGHT ? cell.head + datum : not_a_number();
  if (field == WATER_BED) value = q.potential < WALL_HEIGHT ? q.potential + datum : not_a_number();
  if (field == WATER_SPEED) value = sqrtf(cell.u * cell.u + cell.v * cell.v);
  if (field == WATER_U) value = cell.u;
  if (field == WATER_V) value = cell.v;
  values[field_index(grid, item)] = value;
}
