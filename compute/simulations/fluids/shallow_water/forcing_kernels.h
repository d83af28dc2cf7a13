// What drives the water from outside, as the device knows it: a table of the next few steps, which the host
// fills. It has a column, called a channel, for each distinct inflow, level, source and part of the rain.
#pragma once

#include "compute/simulations/fluids/shallow_water/dry_tile_kernels.h"

enum { MOST_INTERVALS = 17 };

/// Row i of the table holds each rate's mean from knot i to the next, and each level at knot i.
typedef struct {
  Time start;
  float knots[MOST_INTERVALS + 1];  ///< After the start.
  int intervals;
  int channels;
} ForcingTimes;

/// The mean over the step under way. Steps follow each other with no gap, so they add up to the table's
/// integral.
__device__ inline float mean_rate(GLOBAL_MEM const ForcingTimes* times, GLOBAL_MEM const float* table,
                                  int channel, GLOBAL_MEM const Clock* clock) {
  const float began = time_between(times->start, clock->began);
  const float ended = time_between(times->start, clock->time);
  float sum = 0.0F;
  float length = 0.0F;
  for (int i = 0; i < times->intervals; ++i) {
    const float overlap = max_of(min_of(ended, times->knots[i + 1]) - max_of(began, times->knots[i]), 0.0F);
    sum += overlap * table[i * times->channels + channel];
    length += overlap;
  }
  return times->intervals > 1 && length > 0.0F ? sum / length
                                               : table[(times->intervals - 1) * times->channels + channel];
}

/// At that fraction of the step under way.
__device__ inline float level_at(GLOBAL_MEM const ForcingTimes* times, GLOBAL_MEM const float* table,
                                 int channel, GLOBAL_MEM const Clock* clock, float fraction) {
  const float time = time_between(times->start, clock->began) + fraction * clock->step.dt;
  int i = 0;
  while (i + 1 < times->intervals && time >= times->knots[i + 1]) ++i;
  const float length = max_of(times->knots[i + 1] - times->knots[i], 1e-30F);
  const float first = table[i * times->channels + channel];
  const float second = table[(i + 1) * times->channels + channel];
  return first + min_of(max_of(time - times->knots[i], 0.0F) / length, 1.0F) * (second - first);
}

/// Starts a step, and notes its rain: first the factor of the rain's map, and then the rate of each of its
/// parts.
__device__ inline void start_water_step(ThreadIndex thread, Grid grid, unsigned* fastest, Clock* clock,
                                        const ForcingTimes* times, const float* table, int first_channel,
                                        int parts, float* rain) {
  start_step(thread, grid, fastest, clock);
  rain[0] = 0.0F;
  for (int part = 0; part < parts; ++part) {
    rain[1 + part] = mean_rate(times, table, first_channel + part, clock);
    if (rain[1 + part] != 0.0F) rain[0] = parts == 1 ? rain[1] : 1.0F;
  }
}

/// Rain of several parts, each a pattern times its own rate, becomes one map. Items cover a whole plane.
__device__ inline void sum_rain(ThreadIndex thread, Grid grid, int parts, const float* rain,
                                const float* patterns, float* map) {
  const Index i = (Index)thread.y * grid.pitch + thread.x;
  float sum = 0.0F;
  for (int part = 0; part < parts; ++part) sum += rain[1 + part] * patterns[part * grid.plane + i];
  map[i] = max_of(sum, 0.0F);
}

/// One source's part in one cell. Those of the same cell follow each other.
typedef struct {
  int x, y;
  int source;
  float depth_per_volume;
} SourceShare;

/// An item to a share. The first of a cell's shares adds them all.
__device__ inline void pour_sources(ThreadIndex thread, Grid grid, Tiling tiling, const Clock* clock,
                                    const ForcingTimes* times, const float* table, int first_channel,
                                    const SourceShare* shares, int count, float* state, unsigned* flags) {
  const SourceShare own = shares[thread.x];
  if (clock->step.dt == 0.0F ||
      (thread.x > 0 && shares[thread.x - 1].x == own.x && shares[thread.x - 1].y == own.y))
    return;
  float rate = 0.0F;
  for (int i = thread.x; i < count && shares[i].x == own.x && shares[i].y == own.y; ++i)
    rate += shares[i].depth_per_volume * mean_rate(times, table, first_channel + shares[i].source, clock);
  if (rate == 0.0F) return;
  const Index i = cell_index(grid, own.x, own.y);
  state[i] = deepened(state[i], clock->step.dt * rate, dither_of(clock->count, DITHER_OF_SOURCES));
  wake_tile(tiling, flags, own.x, own.y);
}
