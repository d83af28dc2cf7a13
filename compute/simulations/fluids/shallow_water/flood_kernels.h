// What a flood leaves behind: how deep and how fast each cell has been, and when the water came. Each step
// brings the three maps up to date.
#pragma once

#include "compute/simulations/fluids/shallow_water/water_kernels.h"

typedef struct {
  /// The greatest depth. Its sign is negative until the water arrives, so that most cells need not read
  /// `arrival`.
  float deepest;
  float fastest_squared;
  float arrival;  ///< The time; and until then, the depth that will count as the water's arrival.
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
  maps[i] = record.deepest;
  maps[plane + i] = record.fastest_squared;
  maps[2 * plane + i] = record.arrival;
}

__device__ inline int awaits_water(float deepest) { return (int)__float_as_uint(deepest) < 0; }
__device__ inline float speed_squared(WaterCell cell) { return cell.u * cell.u + cell.v * cell.v; }

__device__ inline FloodRecord with_cell(FloodRecord record, WaterCell cell, float time) {
  const int arrives = awaits_water(record.deepest) & (cell.h > record.arrival);
  const FloodRecord next = {copysignf(max_of(cell.h, fabsf(record.deepest)), arrives ? 1.0F : record.deepest),
                            max_of(speed_squared(cell), record.fastest_squared),
                            arrives ? time : record.arrival};
  return next;
}
