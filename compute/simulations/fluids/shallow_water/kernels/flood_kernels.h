// The flood maps: each cell's maximum depth, its maximum speed, and the time at which the water arrived.
// Every step brings the three maps up to date.
#pragma once

#include "compute/simulations/fluids/shallow_water/kernels/water_kernels.h"

typedef struct {
  /// Its sign is negative until the water arrives, so that most cells need not read `arrival`.
  float max_depth;
  float max_speed_squared;
  /// The time of arrival. Until then, it holds the depth that will count as an arrival.
  float arrival;
} FloodRecord;

/// The maps are a plane for each member. They have no ghosts, and a row has an even length.
__device__ inline int flood_pitch(Grid grid) { return (grid.columns + 1) / 2 * 2; }
__device__ inline Index flood_plane(Grid grid) { return (Index)flood_pitch(grid) * grid.rows; }
__device__ inline Index flood_index(Grid grid, int x, int y) { return (Index)y * flood_pitch(grid) + x; }

__device__ inline FloodRecord load_record(Index plane, GLOBAL_MEM const float* maps, Index i) {
  const FloodRecord record = {maps[i], maps[plane + i], maps[2 * plane + i]};
  return record;
}

__device__ inline void store_record(Index plane, GLOBAL_MEM float* maps, Index i, FloodRecord record) {
  maps[i] = record.max_depth;
  maps[plane + i] = record.max_speed_squared;
  maps[2 * plane + i] = record.arrival;
}

__device__ inline int awaits_water(float max_depth) { return (int)__float_as_uint(max_depth) < 0; }
__device__ inline float speed_squared(WaterPrimitive cell) { return cell.u * cell.u + cell.v * cell.v; }

__device__ inline FloodRecord updated_record(FloodRecord record, WaterPrimitive cell, float time) {
  const int arrives = awaits_water(record.max_depth) & (cell.h > record.arrival);
  const FloodRecord next = {
      copysignf(max_of(cell.h, fabsf(record.max_depth)), arrives ? 1.0F : record.max_depth),
      max_of(speed_squared(cell), record.max_speed_squared), arrives ? time : record.arrival};
  return next;
}
