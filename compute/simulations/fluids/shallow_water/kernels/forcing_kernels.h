// The device's side of everything that drives the water. The host fills a table that covers the next few
// steps. It has a column, called a channel, for each distinct inflow, level, source and part of the rain.
#pragma once

#include "compute/simulations/fluids/shallow_water/kernels/dry_tile_kernels.h"
#include "compute/simulations/fluids/shallow_water/kernels/update_kernels.h"

enum { MAX_INTERVALS = 17 };

/// The times of the table's rows, called knots. Row i holds each rate's mean from knot i to the next, and
/// each level at knot i.
typedef struct {
  Time start;
  float knots[MAX_INTERVALS + 1];  ///< Measured from `start`.
  int intervals;
  int channels;
} ForcingTimes;

/// A channel's mean over the current step. Steps follow each other with no gap, so together they deliver the
/// table's integral.
__device__ inline float mean_rate(GLOBAL_MEM const ForcingTimes* times, GLOBAL_MEM const float* table,
                                  int channel, GLOBAL_MEM const Clock* clock) {
  const float step_start = time_between(times->start, clock->step_start);
  const float step_end = time_between(times->start, clock->time);
  float sum = 0.0F;
  float length = 0.0F;
  for (int i = 0; i < times->intervals; ++i) {
    const float overlap =
        max_of(min_of(step_end, times->knots[i + 1]) - max_of(step_start, times->knots[i]), 0.0F);
    sum += overlap * table[i * times->channels + channel];
    length += overlap;
  }
  return times->intervals > 1 && length > 0.0F ? sum / length
                                               : table[(times->intervals - 1) * times->channels + channel];
}

/// A channel's level, at that fraction of the way through the current step.
__device__ inline float level_at(GLOBAL_MEM const ForcingTimes* times, GLOBAL_MEM const float* table,
                                 int channel, GLOBAL_MEM const Clock* clock, float fraction) {
  const float time = time_between(times->start, clock->step_start) + fraction * clock->step.dt;
  int i = 0;
  while (i + 1 < times->intervals && time >= times->knots[i + 1]) ++i;
  const float length = max_of(times->knots[i + 1] - times->knots[i], 1e-30F);
  const float first = table[i * times->channels + channel];
  const float second = table[(i + 1) * times->channels + channel];
  return first + min_of(max_of(time - times->knots[i], 0.0F) / length, 1.0F) * (second - first);
}

/// Starts a step, and works out its rain. rain[0] becomes the factor that multiplies the rain map, and rain[1
/// + i] the rate of part i.
__device__ inline void start_water_step(ThreadIndex thread, Grid grid, unsigned* max_rate, Clock* clock,
                                        const ForcingTimes* times, const float* table, int first_channel,
                                        int parts, float* rain) {
  start_step(thread, grid, max_rate, clock);
  rain[0] = 0.0F;
  for (int part = 0; part < parts; ++part) {
    rain[1 + part] = mean_rate(times, table, first_channel + part, clock);
    if (rain[1 + part] != 0.0F) rain[0] = parts == 1 ? rain[1] : 1.0F;
  }
}

/// Sums rain of several parts, each a pattern times its own rate, into one map. The threads cover a whole
/// plane.
__device__ inline void sum_rain(ThreadIndex thread, Grid grid, int parts, const float* rain,
                                const float* patterns, float* map) {
  const Index i = (Index)thread.y * grid.pitch + thread.x;
  float sum = 0.0F;
  for (int part = 0; part < parts; ++part) sum += rain[1 + part] * patterns[part * grid.plane_size + i];
  map[i] = max_of(sum, 0.0F);
}

/// One cell that one source covers. Entries for the same cell are next to each other.
typedef struct {
  int x, y;
  int source;
  float depth_per_volume;
} SourceCell;

/// Adds the sources' water, with a thread for each SourceCell. Where several sources cover a cell, the first
/// thread adds them all, so no atomic is needed.
__device__ inline void pour_sources(ThreadIndex thread, Grid grid, Tiling tiling, const Clock* clock,
                                    const ForcingTimes* times, const float* table, int first_channel,
                                    const SourceCell* cells, int count, float* state, unsigned* flags) {
  const SourceCell own = cells[thread.x];
  if (clock->step.dt == 0.0F ||
      (thread.x > 0 && cells[thread.x - 1].x == own.x && cells[thread.x - 1].y == own.y))
    return;
  float rate = 0.0F;
  for (int i = thread.x; i < count && cells[i].x == own.x && cells[i].y == own.y; ++i)
    rate += cells[i].depth_per_volume * mean_rate(times, table, first_channel + cells[i].source, clock);
  if (rate == 0.0F) return;
  const Index i = cell_index(grid, own.x, own.y);
  state[i] = add_dithered(state[i], clock->step.dt * rate, dither_of(clock->count, DITHER_OF_SOURCES));
  wake_tile(tiling, flags, own.x, own.y);
}
