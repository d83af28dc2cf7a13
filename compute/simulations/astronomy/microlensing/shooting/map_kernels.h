// Kernels that turn counts of rays into a magnification map, and that map into magnitudes and a histogram.
#pragma once

#include "compute/simulations/astronomy/microlensing/shooting/lens_kernels.h"

/// Not every device has 64-bit atomics. So a launch shoots at most 3·2³⁰ rays, and between launches each
/// count's top two bits are carried into a second word.
__device__ inline void carry_counts(ThreadIndex thread, int pixels, unsigned* counts, unsigned* carried) {
  const Index i = (Index)thread.y * pitch_of_counts(pixels) + thread.x;
  carried[i] += counts[i] >> 30;
  counts[i] &= 0x3FFFFFFFU;
}

/// Adds the counts of another device to this one's.
__device__ inline void add_counts(ThreadIndex thread, int pixels, const unsigned* more, unsigned* counts) {
  const Index i = (Index)thread.y * pitch_of_counts(pixels) + thread.x;
  counts[i] += more[i];
}

/// Makes a map of `bins` × `bins` values. While rays are few, a bin pools several pixels. `carried` may be
/// null.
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

/// Δm = −2.5 log₁₀(μ / reference). A pixel with no rays counts as `min_magnification`.
__device__ inline void magnitude_map(ThreadIndex thread, int pixels, float reference, float min_magnification,
                                     const float* map, float* magnitudes) {
  const Index i = (Index)thread.y * pixels + thread.x;
  magnitudes[i] = -1.0857362F * logf(max_of(map[i], min_magnification) / reference);
}

/// Neighbouring threads count in different copies of the histogram, or they would all contend for a few
/// atomics.
enum { HISTOGRAM_BINS = 60, HISTOGRAM_COPIES = 128 };

/// Bins are evenly spaced in log μ, and the end ones take all beyond. Magnifications are multiples of
/// `quantum`, which would alias with the bins, so each is dithered by up to half of it.
__device__ inline void count_magnifications(ThreadIndex thread, int pixels, float first_edge,
                                            float bins_per_e_fold, float quantum, const float* map,
                                            unsigned* histograms) {
  const Index i = (Index)thread.y * pixels + thread.x;
  const float value = map[i] + quantum * (unit_random(scramble((unsigned)i)) - 0.5F);
  const int bin =
      clamp_index((int)(bins_per_e_fold * logf(max_of(value / first_edge, 1.0F))), HISTOGRAM_BINS);
  atomicAdd(histograms + (thread.x + thread.y % 4 * 32) % HISTOGRAM_COPIES * HISTOGRAM_BINS + bin, 1U);
}
