// From counts of rays to what is shown.
#pragma once

#include "compute/simulations/astronomy/microlensing/lens_kernels.h"

/// Not every device has atomics of 64 bits. So between launches of at most 3·2³⁰ rays, each count's top two
/// bits are moved to a second word.
__device__ inline void carry_counts(ThreadIndex thread, int pixels, unsigned* counts, unsigned* carried) {
  const Index i = (Index)thread.y * pitch_of_counts(pixels) + thread.x;
  carried[i] += counts[i] >> 30;
  counts[i] &= 0x3FFFFFFFU;
}

/// A map of `bins` a side. While rays are few, a bin pools several pixels. `carried` may be null.
__device__ inline void magnification_map(ThreadIndex thread, int pixels, int bins, float unlensed_count,
                                         const unsigned* counts, const unsigned* carried, float* map) {
  const int left = (int)((unsigned)thread.x * (unsigned)pixels / (unsigned)bins);
  const int right = (int)((unsigned)(thread.x + 1) * (unsigned)pixels / (unsigned)bins);
  const int bottom = (int)((unsigned)thread.y * (unsigned)pixels / (unsigned)bins);
  const int top = (int)((unsigned)(thread.y + 1) * (unsigned)pixels / (unsigned)bins);
  const int pitch = pitch_of_counts(pixels);
  Index rays = 0;
  for (Index y = bottom; y < top; ++y) {
    for (Index x = left; x < right; ++x)
      rays += counts[y * pitch + x] + (carried ? (Index)carried[y * pitch + x] << 30 : 0);
  }
  map[(Index)thread.y * bins + thread.x] =
      (float)rays / (unlensed_count * (float)((right - left) * (top - bottom)));
}

/// −2.5 log₁₀ of the magnification over `usual`. A pixel with no rays counts as `least`.
__device__ inline void magnitude_map(ThreadIndex thread, int pixels, float usual, float least,
                                     const float* map, float* magnitudes) {
  const Index i = (Index)thread.y * pixels + thread.x;
  magnitudes[i] = -1.0857362F * logf(max_of(map[i], least) / usual);
}

/// Neighbouring items count in different copies of the histogram, or they would all queue at a few atomics.
enum { HISTOGRAM_BINS = 60, HISTOGRAM_COPIES = 128 };

/// Bins are even in the logarithm, and the end ones take all beyond. Magnifications are multiples of `grain`,
/// which would beat against the bins, so each is spread over its own grain.
__device__ inline void count_magnifications(ThreadIndex thread, int pixels, float lowest,
                                            float bins_per_e_fold, float grain, const float* map,
                                            unsigned* histograms) {
  const Index i = (Index)thread.y * pixels + thread.x;
  const float value = map[i] + grain * (unit_random(scramble((unsigned)i)) - 0.5F);
  const int bin = clamp_index((int)(bins_per_e_fold * logf(max_of(value / lowest, 1.0F))), HISTOGRAM_BINS);
  atomicAdd(histograms + (thread.x + thread.y % 4 * 32) % HISTOGRAM_COPIES * HISTOGRAM_BINS + bin, 1U);
}
