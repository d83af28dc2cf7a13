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
PORTABLE float mean_rate(GLOBAL const ForcingTimes* times, GLOBAL const float* table, int channel,
                         GLOBAL const Clock* clock) {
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
PORTABLE float level_at(GLOBAL const ForcingTimes* times, GLOBAL const float* table, int channel,
                        GLOBAL const Clock* clock, float fraction) {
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
KERNEL void start_water_step(Item item, Grid grid, GLOBAL unsigned* fastest, GLOBAL Clock* clock,
                             GLOBAL const ForcingTimes* times, GLOBAL const float* table, int first_channel,
                             int parts, GLOBAL float* rain) {
  start_step(item, grid, fastest, clock);
  rain[0] = 0.0F;
  for (int part = 0; part < parts; ++part) {
    rain[1 + part] = mean_rate(times, table, first_channel + part, clock);
    if (rain[1 + part] != 0.0F) rain[0] = parts == 1 ? rain[1] : 1.0F;
  }
}

/// Rain of several parts, each a pattern times its own rate, becomes one map. Items cover a whole plane.
KERNEL void sum_rain(Item item, Grid grid, int parts, GLOBAL const float* rain, GLOBAL const float* patterns,
                     GLOBAL float* map) {
  const Index i = (Index)item.y * grid.pitch + item.x;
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
KERNEL void pour_sources(Item item, Grid grid, Tiling tiling, GLOBAL const Clock* clock,
                         GLOBAL const ForcingTimes* times, GLOBAL const float* table, int first_channel,
                         GLOBAL const SourceShare* shares, int count, GLOBAL float* state,
                         GLOBAL unsigned* flags) {
  const SourceShare own = shares[item.x];
  if (clock->step.dt == 0.0F ||
      (item.x > 0 && shares[item.x - 1].x == own.x && shares[item.x - 1].y == own.y))
    return;
  float rate = 0.0F;
  for (int i = item.x; i < count && shares[i].x == own.x && shares[i].y == own.y; ++i)
    rate += shares[i].depth_per_volume * mean_rate(times, table, first_channel + shares[i].source, clock);
  if (rate == 0.0F) return;
  const Index i = cell_index(grid, own.x, own.y);
  state[i] = deepened(state[i], clock->step.dt * rate, dither_of(clock->count, DITHER_OF_SOURCES));
  wake_tile(tiling, flags, own.x, own.y);
}
