// Kernels that convolve a map with the brightness profile of an extended source. Lengths here are in pixels,
// with a pixel's centre at a whole number.
#pragma once

#include "compute/device/portable.h"

typedef struct {
  int is_disc;
  float size;  ///< A disc's radius, or a Gaussian's σ.
  int radius;  ///< All its light lies within this many pixels of the one nearest its centre.
} SourceProfile;

/// A pixel on a disc's rim is weighted by the fraction of it that lies inside.
__device__ inline float brightness_of(SourceProfile source, float dx, float dy) {
  const float r2 = dx * dx + dy * dy;
  return source.is_disc ? min_of(max_of(source.size + 0.5F - sqrtf(r2), 0.0F), 1.0F)
                        : expf(-0.5F * r2 / (source.size * source.size));
}

/// One thread for each position of the source, given as an x, y pair. The result is NaN where the source
/// hangs over the map's edge.
__device__ inline void source_at_points(ThreadIndex thread, SourceProfile source, int pixels,
                                        const float* map, const float* positions, float* magnifications) {
  const float x = positions[2 * thread.x];
  const float y = positions[2 * thread.x + 1];
  const float margin = (float)source.radius - 0.5F;
  float light = 0.0F;
  float total = 0.0F;
  if (min_of(x, y) >= margin && max_of(x, y) < (float)(pixels - 1) - margin) {
    const int column = ((int)(2.0F * x) + 1) / 2;
    const int row = ((int)(2.0F * y) + 1) / 2;
    for (int j = row - source.radius; j <= row + source.radius; ++j) {
      for (int i = column - source.radius; i <= column + source.radius; ++i) {
        const float weight = brightness_of(source, (float)i - x, (float)j - y);
        light += weight * map[(Index)j * pixels + clamp_index(i, pixels)];
        total += weight;
      }
    }
  }
  magnifications[thread.x] = total > 0.0F ? light / total : not_a_number();
}

enum { CONVOLVED_PER_THREAD = 8 };

/// Computes only the `side` × `side` pixels at which the source lies wholly on the map. A thread takes a run
/// of them, and the last run of a row overlaps the one before. `weights` is a square with a side of 2·radius
/// + 1.
__device__ inline void convolve_map(ThreadIndex thread, int radius, int side, const float* weights,
                                    const float* map, float* convolved) {
  const int wanted = thread.x * CONVOLVED_PER_THREAD;
  const int first = wanted + CONVOLVED_PER_THREAD <= side ? wanted : side - CONVOLVED_PER_THREAD;
  float sums[CONVOLVED_PER_THREAD] = {0.0F};
  for (int j = 0; j <= 2 * radius; ++j) {
    GLOBAL_MEM const float* row = map + (Index)(thread.y + j) * (side + 2 * radius) + first;
    for (int i = 0; i <= 2 * radius; ++i) {
      const float weight = weights[j * (2 * radius + 1) + i];
      UNROLL_OR_VECTORISE
      for (int k = 0; k < CONVOLVED_PER_THREAD; ++k) sums[k] += weight * row[i + k];
    }
  }
  UNROLL
  for (int k = 0; k < CONVOLVED_PER_THREAD; ++k) {
    if (first + k >= wanted) convolved[(Index)thread.y * side + first + k] = sums[k];
  }
}

/// Interpolates bilinearly back to the map's own pixels, with NaN in the border that convolve_map left out.
__device__ inline void enlarge_map(ThreadIndex thread, int pixels, int radius, int side,
                                   const float* convolved, float* enlarged) {
  const float scale = (float)(side + 2 * radius) / (float)pixels;
  const float x = ((float)thread.x + 0.5F) * scale - 0.5F - (float)radius;
  const float y = ((float)thread.y + 0.5F) * scale - 0.5F - (float)radius;
  float value = not_a_number();
  if (min_of(x, y) >= 0.0F && max_of(x, y) <= (float)(side - 1)) {
    const int column = clamp_index((int)x, side - 1);
    const int row = clamp_index((int)y, side - 1);
    GLOBAL_MEM const float* corner = convolved + (Index)row * side + column;
    const float below = corner[0] + (x - (float)column) * (corner[1] - corner[0]);
    const float above = corner[side] + (x - (float)column) * (corner[side + 1] - corner[side]);
    value = below + (y - (float)row) * (above - below);
  }
  enlarged[(Index)thread.y * pixels + thread.x] = value;
}
