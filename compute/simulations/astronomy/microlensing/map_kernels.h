// From counts of rays to what is shown.
#pragma once

#include "compute/simulations/astronomy/microlensing/lens_kernels.h"

/// Not every device has atomics of 64 bits. So between launches of at most 3·2³⁰ rays, each count's top two
/// bits are moved to a second word.
KERNEL void carry_counts(Item item, int pixels, GLOBAL unsigned* counts, GLOBAL unsigned* carried) {
  const Index i = (Index)item.y * pitch_of_counts(pixels) + item.x;
  carried[i] += counts[i] >> 30;
  counts[i] &= 0x3FFFFFFFU;
}

/// A map of `bins` a side. While rays are few, a bin pools several pixels. `carried` may be null.
KERNEL void magnification_map(Item item, int pixels, int bins, float unlensed_count,
                              GLOBAL const unsigned* counts, GLOBAL const unsigned* carried,
                              GLOBAL float* map) {
  const int left = (int)((unsigned)item.x * (unsigned)pixels / (unsigned)bins);
  const int right = (int)((unsigned)(item.x + 1) * (unsigned)pixels / (unsigned)bins);
  const int bottom = (int)((unsigned)item.y * (unsigned)pixels / (unsigned)bins);
  const int top = (int)((unsigned)(item.y + 1) * (unsigned)pixels / (unsigned)bins);
  const int pitch = pitch_of_counts(pixels);
  Index rays = 0;
  for (Index y = bottom; y < top; ++y) {
    for (Index x = left; x < right; ++x)
      rays += counts[y * pitch + x] + (carried ? (Index)carried[y * pitch + x] << 30 : 0);
  }
  map[(Index)item.y * bins + item.x] =
      (float)rays / (unlensed_count * (float)((right - left) * (top - bottom)));
}

/// −2.5 log₁₀ of the magnification over `usual`. A pixel with no rays counts as `least`.
KERNEL void magnitude_map(Item item, int pixels, float usual, float least, GLOBAL const float* map,
                          GLOBAL float* magnitudes) {
  const Index i = (Index)item.y * pixels + item.x;
  magnitudes[i] = -1.0857362F * logf(max_of(map[i], least) / usual);
}

/// Neighbouring items count in different copies of the histogram, or they would all queue at a few atomics.
enum { HISTOGRAM_BINS = 60, HISTOGRAM_COPIES = 128 };

/// Bins are even in the logarithm, and the end ones take all beyond. Magnifications are multiples of `grain`,
/// which would beat against the bins, so each is spread over its own grain.
KERNEL void count_magnifications(Item item, int pixels, float lowest, float bins_per_e_fold, float grain,
                                 GLOBAL const float* map, GLOBAL unsigned* histograms) {
  const Index i = (Index)item.y * pixels + item.x;
  const float value = map[i] + grain * (unit_random(scramble((unsigned)i)) - 0.5F);
  const int bin = clamp_index((int)(bins_per_e_fold * logf(max_of(value / lowest, 1.0F))), HISTOGRAM_BINS);
  count_one(histograms + (item.x + item.y % 4 * 32) % HISTOGRAM_COPIES * HISTOGRAM_BINS + bin);
}
