// The kernels that change the water from outside or read it: brushes, gauges, volumes and fields. Heights
// here are measured from the solver's datum, unless a kernel is given the datum.
#pragma once

#include "compute/simulations/fluids/shallow_water/kernels/flood_kernels.h"

/// These are in the order of the simulation's list of tools.
enum { BRUSH_DROP, BRUSH_POUR, BRUSH_DRAIN, BRUSH_RAISE, BRUSH_DIG, BRUSH_WALL };

/// Applies a brush. Water rises and falls with its bed, so only a wall or the drain removes any. Digging
/// takes a wall away, down to the initial bed.
__device__ inline void brush_water(ThreadIndex thread, Grid grid, Footprint footprint, int brush,
                                   float height, float datum, const float* initial_bed, float* state,
                                   float* bed) {
  const float weight = footprint_weight(footprint, thread.x, thread.y);
  if (weight == 0.0F) return;
  const Index i = cell_index(grid, thread.x, thread.y);
  if (bed[i] >= WALL_HEIGHT) {
    const float initial = initial_bed[field_index(grid, thread)] - datum;
    if (brush == BRUSH_DIG && initial < WALL_HEIGHT) bed[i] = initial;
  } else if (brush == BRUSH_DROP || brush == BRUSH_POUR) {
    state[i] += height * weight;
  } else if (brush == BRUSH_RAISE || brush == BRUSH_DIG) {
    bed[i] += (brush == BRUSH_RAISE ? height : -height) * weight;
  } else if (brush == BRUSH_DRAIN || weight > 0.2F) {
    const WaterState q = load_water(grid, state, i);
    const float remaining = brush == BRUSH_DRAIN ? max_of(q.h - height * weight, 0.0F) : 0.0F;
    const float kept = remaining > 1e-3F * q.h ? remaining / q.h : 0.0F;
    const WaterState drained = {remaining, kept * q.hu, kept * q.hv};
    store_water(grid, state, i, drained);
    if (brush == BRUSH_WALL) bed[i] = WALL_HEIGHT;
  }
}

/// Counted faces lie in rows of this many, and a row is summed on the device.
enum { FACES_IN_ROW = 64 };

/// Each step of a batch fills its own row of `readings`: the time; then h, u, v and the bed at each gauge;
/// and then the forward and the backward discharge of each row of faces. One thread takes the time, one each
/// gauge, and one each row of faces.
__device__ inline void take_readings(ThreadIndex thread, Grid grid, WaterConstants water, const Clock* clock,
                                     int gauges, const Index* cells, int face_rows, const float* discharges,
                                     const float* state, const float* bed, float* readings) {
  // A step that was queued but not taken has counted nothing, and must not overwrite the one before.
  if (clock->step.dt == 0.0F && clock->steps > 0) return;
  GLOBAL_MEM float* row = readings + (Index)clock->steps * (2 + 4 * gauges + 2 * face_rows);
  if (thread.x == gauges + face_rows) {
    row[0] = clock->time.high;
    row[1] = clock->time.low;
  } else if (thread.x < gauges) {
    const WaterPrimitive cell =
        water_primitive(water, load_water(grid, state, cells[thread.x]), bed[cells[thread.x]]);
    row[2 + 4 * thread.x] = cell.h;
    row[3 + 4 * thread.x] = cell.u;
    row[4 + 4 * thread.x] = cell.v;
    row[5 + 4 * thread.x] = cell.bed;
  } else {
    float forward = 0.0F;
    float backward = 0.0F;
    UNROLL
    for (int i = 0; i < FACES_IN_ROW; ++i) {
      const float discharge = discharges[(thread.x - gauges) * FACES_IN_ROW + i];
      forward += max_of(discharge, 0.0F);
      backward += max_of(-discharge, 0.0F);
    }
    row[2 + 2 * gauges + 2 * thread.x] = forward;
    row[3 + 2 * gauges + 2 * thread.x] = backward;
  }
}

/// Each thread adds up the depths in one of `bands` parts of a column. It uses the clock's two-float sum,
/// which loses nothing to rounding.
__device__ inline void sum_depths(ThreadIndex thread, Grid grid, int bands, const float* state, float* sums) {
  Time sum = {0.0F, 0.0F};
  for (int y = thread.y; y < grid.rows; y += bands)
    sum = time_after(sum, state[cell_index(grid, thread.x, y)]);
  sums[2 * field_index(grid, thread)] = sum.high;
  sums[2 * field_index(grid, thread) + 1] = sum.low;
}

/// These are in the order of the simulation's list of fields.
enum {
  WATER_DEPTH,
  WATER_SURFACE,
  WATER_SPEED,
  WATER_U,
  WATER_V,
  WATER_BED,
  WATER_MAX_DEPTH,
  WATER_ARRIVAL,
  WATER_MAX_SPEED
};

__device__ inline void water_field(ThreadIndex thread, Grid grid, WaterConstants water, int field,
                                   float datum, const float* state, const float* bed, float* values) {
  const Index i = cell_index(grid, thread.x, thread.y);
  const WaterPrimitive cell = water_primitive(water, load_water(grid, state, i), bed[i]);
  float value = cell.h;
  if (field == WATER_SURFACE) value = cell.h + cell.bed + datum;
  if (field == WATER_BED) value = cell.bed + datum;
  if (field == WATER_SPEED) value = sqrtf(speed_squared(cell));
  if (field == WATER_U) value = cell.u;
  if (field == WATER_V) value = cell.v;
  values[field_index(grid, thread)] = cell.bed < WALL_HEIGHT ? value : not_a_number();
}

__device__ inline void flood_field(ThreadIndex thread, Grid grid, int field, const float* maps,
                                   const float* bed, float* values) {
  const FloodRecord record = load_record(flood_plane(grid), maps, flood_index(grid, thread.x, thread.y));
  float value = fabsf(record.max_depth);
  if (field == WATER_MAX_SPEED) value = sqrtf(record.max_speed_squared);
  if (field == WATER_ARRIVAL) value = awaits_water(record.max_depth) ? not_a_number() : record.arrival;
  values[field_index(grid, thread)] =
      bed[cell_index(grid, thread.x, thread.y)] < WALL_HEIGHT ? value : not_a_number();
}
