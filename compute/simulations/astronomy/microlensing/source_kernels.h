// A source that is not a point averages the map under it. Lengths here are in pixels, with a pixel's centre
// at a whole number.
#pragma once

#include "compute/device/portable.h"

typedef struct {
  int is_disc;
  float size;  ///< A disc's radius, or a Gaussian's σ.
  int reach;   ///< Its light is all within this of the nearest pixel.
} SourceProfile;

/// A pixel on a disc's rim counts by the share of it that lies inside.
PORTABLE float brightness_of(SourceProfile source, float dx, float dy) {
  const float square = dx * dx + dy * dy;
  return source.is_disc ? min_of(max_of(source.size + 0.5F - sqrtf(square), 0.0F), 1.0F)
                        : expf(-0.5F * square / (source.size * source.size));
}

/// Places are pairs. The result is NaN where the source hangs over the map's edge.
KERNEL void source_at_points(Item item, SourceProfile source, int pixels, GLOBAL const float* map,
                             GLOBAL const float* places, GLOBAL float* magnifications) {
  const float x = places[2 * item.x];
  const float y = places[2 * item.x + 1];
  const float margin = (float)source.reach - 0.5F;
  float light = 0.0F;
  float total = 0.0F;
  if (min_of(x, y) >= margin && max_of(x, y) < (float)(pixels - 1) - margin) {
    const int column = ((int)(2.0F * x) + 1) / 2;
    const int row = ((int)(2.0F * y) + 1) / 2;
    for (int j = row - source.reach; j <= row + source.reach; ++j) {
      for (int i = column - source.reach; i <= column + source.reach; ++i) {
        const float weight = brightness_of(source, (float)i - x, (float)j - y);
        light += weight * map[(Index)j * pixels + clamp_index(i, pixels)];
        total += weight;
      }
    }
  }
  magnifications[item.x] = total > 0.0F ? light / total : not_a_number();
}

enum { CONVOLVED_AT_ONCE = 8 };

/// Only the pixels whose source lies wholly on the map, which are `side` a side. An item takes a run of them,
/// and the last run of a row overlaps the one before. `weights` are a square of 2·reach + 1.
KERNEL void convolve_map(Item item, int reach, int side, GLOBAL const float* weights, GLOBAL const float* map,
                         GLOBAL float* convolved) {
  const int wanted = item.x * CONVOLVED_AT_ONCE;
  const int first = wanted + CONVOLVED_AT_ONCE <= side ? wanted : side - CONVOLVED_AT_ONCE;
  float sums[CONVOLVED_AT_ONCE] = {0.0F};
  for (int j = 0; j <= 2 * reach; ++j) {
    GLOBAL const float* row = map + (Index)(item.y + j) * (side + 2 * reach) + first;
    for (int i = 0; i <= 2 * reach; ++i) {
      const float weight = weights[j * (2 * reach + 1) + i];
      LANES
      for (int k = 0; k < CONVOLVED_AT_ONCE; ++k) sums[k] += weight * row[i + k];
    }
  }
  UNROLLED
  for (int k = 0; k < CONVOLVED_AT_ONCE; ++k) {
    if (first + k >= wanted) convolved[(Index)item.y * side + first + k] = sums[k];
  }
}

/// Back to the map's own pixels, linearly, with NaN in the border that convolve_map left out.
KERNEL void enlarge_map(Item item, int pixels, int reach, int side, GLOBAL const float* convolved,
                        GLOBAL float* enlarged) {
  const float scale = (float)(side + 2 * reach) / (float)pixels;
  const float x = ((float)item.x + 0.5F) * scale - 0.5F - (float)reach;
  const float y = ((float)item.y + 0.5F) * scale - 0.5F - (float)reach;
  float value = not_a_number();
  if (min_of(x, y) >= 0.0F && max_of(x, y) <= (float)(side - 1)) {
    const int column = clamp_index((int)x, side - 1);
    const int row = clamp_index((int)y, side - 1);
    GLOBAL const float* corner = convolved + (Index)row * side + column;
    const float below = corner[0] + (x - (float)column) * (corner[1] - corner[0]);
    const float above = corner[side] + (x - (float)column) * (corner[side + 1] - corner[side]);
    value = below + (y - (float)row) * (above - below);
  }
  enlarged[(Index)item.y * pixels + item.x] = value;
}
