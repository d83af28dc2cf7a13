// How alike two pictures are, and how each pixel would have to change to make them more so.
#pragma once

#include "compute/simulations/imaging/register/warp_kernels.h"

// A kernel that sums over the picture gives each thread this many rows of one column. Neighbouring threads
// then read neighbouring addresses, and no sum depends on the order in which threads run.
enum { rows_per_strip = 32, partial_sum_lanes = 128 };

__device__ inline void store_strip_sums(RasterShape shape, ThreadIndex thread, int count, const float* sums,
                                        GLOBAL_MEM float* partial_sums) {
  const Index strips = (shape.rows + rows_per_strip - 1) / rows_per_strip;
  for (int k = 0; k < count; ++k) partial_sums[(k * strips + thread.y) * shape.columns + thread.x] = sums[k];
}

__device__ inline int end_of_strip(ThreadIndex thread, RasterShape shape) {
  return clamp_index((thread.y + 1) * rows_per_strip, shape.rows + 1);
}

/// Each row of threads shortens one quantity's partial sums. The host adds what is left, in double.
__device__ inline void add_strip_sums(ThreadIndex thread, int count, const float* partial_sums,
                                      float* lanes) {
  float sum = 0.0F;
  for (int i = thread.x; i < count; i += partial_sum_lanes) sum += partial_sums[(Index)thread.y * count + i];
  lanes[thread.y * partial_sum_lanes + thread.x] = sum;
}

/// By central differences. It is NaN at the picture's edge.
__device__ inline PixelPoint picture_gradient(GLOBAL_MEM const float* levels, RasterShape shape, int x,
                                              int y) {
  const bool is_inside = x > 0 && x + 1 < shape.columns && y > 0 && y + 1 < shape.rows;
  const int i = y * shape.columns + x;
  const int right = is_inside ? 1 : 0;
  const int below = is_inside ? shape.columns : 0;
  const float half_or_nan = is_inside ? 0.5F : not_a_number();
  const PixelPoint gradient = {half_or_nan * (levels[i + right] - levels[i - right]),
                               half_or_nan * (levels[i + below] - levels[i - below])};
  return gradient;
}

// Squared differences.

/// Six sums, which give both pictures' means and variances, and their correlation.
__device__ inline void add_to_moments(float* sums, float f, float m) {
  if (!has_level(f + m)) return;
  sums[0] += 1.0F;
  sums[1] += f;
  sums[2] += m;
  sums[3] += f * f;
  sums[4] += m * m;
  sums[5] += f * m;
}

__device__ inline void sum_picture_moments(ThreadIndex thread, RasterShape shape, const float* fixed,
                                           const float* warped, float* partial_sums) {
  float sums[6] = {0.0F};
  for (int y = thread.y * rows_per_strip; y < end_of_strip(thread, shape); ++y)
    add_to_moments(sums, fixed[y * shape.columns + thread.x], warped[y * shape.columns + thread.x]);
  store_strip_sums(shape, thread, 6, sums, partial_sums);
}

/// The gain and offset give the fixed picture the exposure of the moving one.
__device__ inline void subtract_pictures(ThreadIndex thread, int columns, float gain, float offset,
                                         const float* fixed, const float* warped, float* residuals) {
  const int i = thread.y * columns + thread.x;
  residuals[i] = gain * fixed[i] + offset - warped[i];
}

// Mutual information.

/// The bins round a pair of levels, in a joint histogram with a row for each level of the fixed picture.
__device__ inline PixelQuad joint_bins_round(int bins, float f, float m) {
  const RasterShape shape = {bins, bins};
  const PixelPoint p = {m * (float)(bins - 1), f * (float)(bins - 1)};
  return quad_round(shape, p);
}

/// Each pixel shares 256 counts among four bins, so the histogram changes smoothly as the picture moves, and
/// yet the atomics are on integers. Rows use several copies of it, so that fewer threads queue for one bin.
__device__ inline void count_joint_histogram(ThreadIndex thread, int columns, int stride, int bins,
                                             int copies, const float* fixed, const float* warped,
                                             unsigned* histograms) {
  const int i = stride * (thread.y * columns + thread.x);
  if (!has_level(fixed[i] + warped[i])) return;
  const PixelQuad corners = joint_bins_round(bins, fixed[i], warped[i]);
  const unsigned across = (unsigned)rintf(16.0F * corners.across);
  const unsigned down = (unsigned)rintf(16.0F * corners.down);
  GLOBAL_MEM unsigned* counts = histograms + (Index)(thread.y % copies) * bins * bins;
  atomicAdd(counts + corners.top_left, (16 - across) * (16 - down));
  atomicAdd(counts + corners.top_right, across * (16 - down));
  atomicAdd(counts + corners.bottom_left, (16 - across) * down);
  atomicAdd(counts + corners.bottom_right, across * down);
}

/// The table says how much brighter a warped pixel should be, to make its pair of levels a likelier one.
__device__ inline void look_up_residuals(ThreadIndex thread, int columns, int bins, const float* table,
                                         const float* fixed, const float* warped, float* residuals) {
  const int i = thread.y * columns + thread.x;
  const float residual = interpolate_quad(table, joint_bins_round(bins, fixed[i], warped[i]));
  residuals[i] = has_level(fixed[i] + warped[i]) ? residual : not_a_number();
}

// Brute force, for the search and the landscape: a thread scores a whole transform, on a lattice of samples.

enum { private_bins = 8 };

/// Half the mean squared difference, once both pictures have a mean of 0 and a variance of 1.
__device__ inline float squares_of_moments(const float* sums) {
  const float spread = (sums[0] * sums[3] - sums[1] * sums[1]) * (sums[0] * sums[4] - sums[2] * sums[2]);
  const float count_squared = sums[0] * sums[0];
  if (!(spread > 1e-7F * count_squared * count_squared)) return 1.0F;
  return 1.0F - (sums[0] * sums[5] - sums[1] * sums[2]) / sqrtf(spread);
}

/// The sum of p(f, m) log₂(p(f, m) / (p(f) p(m))).
__device__ inline float bits_of_histogram(const float* counts, float total) {
  float rows[private_bins] = {0.0F};
  float columns[private_bins] = {0.0F};
  for (int i = 0; i < private_bins * private_bins; ++i) {
    rows[i / private_bins] += counts[i];
    columns[i % private_bins] += counts[i];
  }
  float sum = 0.0F;
  for (int i = 0; i < private_bins * private_bins; ++i) {
    if (counts[i] > 1e-3F)
      sum += counts[i] * logf(counts[i] * total / (rows[i / private_bins] * columns[i % private_bins]));
  }
  // NOLINTNEXTLINE(modernize-use-std-numbers): OpenCL has no such header.
  return sum / (logf(2.0F) * max_of(total, 1.0F));
}

/// `samples` holds one picture on the lattice, and each transform leads from there to the other. `scores`
/// gets a cost and a count of the samples that overlap.
__device__ inline void score_transforms(ThreadIndex thread, int columns, const AffineMap* transforms,
                                        int uses_histogram, RasterShape lattice, const float* samples,
                                        RasterShape shape, const float* levels, float* scores) {
  const Index i = thread.y * columns + thread.x;
  const AffineMap transform = transforms[i];
  float sums[6] = {0.0F};
  float counts[private_bins * private_bins] = {0.0F};
  for (ThreadIndex at = {0, 0}; at.y < lattice.rows; ++at.y) {
    for (at.x = 0; at.x < lattice.columns; ++at.x) {
      const PixelPoint p = apply_affine(transform, pixel_of_thread(at));
      if (!is_on_picture(shape, p, 0.0F)) continue;
      const float f = samples[at.y * lattice.columns + at.x];
      const float m = interpolate_quad(levels, quad_round(shape, p));
      add_to_moments(sums, f, m);
      if (uses_histogram == 0 || !has_level(f + m)) continue;
      const PixelQuad corners = joint_bins_round(private_bins, f, m);
      counts[corners.top_left] += (1.0F - corners.across) * (1.0F - corners.down);
      counts[corners.top_right] += corners.across * (1.0F - corners.down);
      counts[corners.bottom_left] += (1.0F - corners.across) * corners.down;
      counts[corners.bottom_right] += corners.across * corners.down;
    }
  }
  scores[2 * i] = uses_histogram != 0 ? -bits_of_histogram(counts, sums[0]) : squares_of_moments(sums);
  scores[2 * i + 1] = sums[0];
}

// A check that is independent of both metrics.

/// Edges that lie along each other count as 1, whichever side is the brighter, and edges that cross count as
/// −1.
__device__ inline void sum_edge_products(ThreadIndex thread, RasterShape shape, const float* fixed,
                                         const float* warped, float* partial_sums) {
  float sums[3] = {0.0F};
  for (int y = thread.y * rows_per_strip; y < end_of_strip(thread, shape); ++y) {
    const PixelPoint a = picture_gradient(fixed, shape, thread.x, y);
    const PixelPoint b = picture_gradient(warped, shape, thread.x, y);
    const float along = a.x * b.x + a.y * b.y;
    const float across = a.x * b.y - a.y * b.x;
    if (!has_level(along)) continue;
    sums[0] += (along * along - across * across) / sqrtf(along * along + across * across + 1e-20F);
    sums[1] += a.x * a.x + a.y * a.y;
    sums[2] += b.x * b.x + b.y * b.y;
  }
  store_strip_sums(shape, thread, 3, sums, partial_sums);
}
