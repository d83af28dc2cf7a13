// The two ways to turn residuals into movement: Gauss–Newton for a few numbers, and demons for every pixel.
// Both rest on one approximation: moving a pixel by d makes it brighter by gradient · d.
#pragma once

#include "compute/simulations/imaging/register/metric_kernels.h"

/// The mean of both pictures' gradients is right to second order. With a `fixed_gain` of 0, the fixed picture
/// has another contrast, and its gradient is of no use.
__device__ inline PixelPoint mean_picture_gradient(GLOBAL_MEM const float* fixed, float fixed_gain,
                                                   GLOBAL_MEM const float* warped, RasterShape shape, int x,
                                                   int y) {
  const PixelPoint a = picture_gradient(fixed, shape, x, y);
  const PixelPoint b = picture_gradient(warped, shape, x, y);
  const float share = fixed_gain > 0.0F ? 0.5F : 1.0F;
  const PixelPoint mean = {share * (fixed_gain * a.x + b.x), share * (fixed_gain * a.y + b.y)};
  return mean;
}

/// Sums Jᵀe and the lower triangle of JᵀJ, where J says how a pixel changes with each of an affine
/// transform's six numbers. `to_centred` gives coordinates of about ±1, which keep the equations well
/// conditioned.
__device__ inline void sum_normal_equations(ThreadIndex thread, RasterShape shape, AffineMap to_centred,
                                            float fixed_gain, float outlier_scale, const float* fixed,
                                            const float* warped, const float* residuals,
                                            float* partial_sums) {
  float sums[27] = {0.0F};
  for (ThreadIndex at = {thread.x, thread.y * rows_per_strip}; at.y < end_of_strip(thread, shape); ++at.y) {
    const PixelPoint g = mean_picture_gradient(fixed, fixed_gain, warped, shape, at.x, at.y);
    const float e = residuals[at.y * shape.columns + at.x];
    if (!has_level(e + g.x + g.y)) continue;
    const PixelPoint p = apply_affine(to_centred, pixel_of_thread(at));
    const float jacobian[6] = {g.x * p.x, g.x * p.y, g.x, g.y * p.x, g.y * p.y, g.y};
    // What only one picture has, such as a label or a black border, must not drag the rest out of line.
    const float weight = 1.0F / (1.0F + outlier_scale * e * e);
    UNROLL
    for (int i = 0; i < 6; ++i) {
      sums[i] += weight * jacobian[i] * e;
      UNROLL
      for (int j = 0; j <= i; ++j) sums[6 + i * (i + 1) / 2 + j] += weight * jacobian[i] * jacobian[j];
    }
  }
  store_strip_sums(shape, thread, 27, sums, partial_sums);
}

/// Thirion's demons: each pixel takes a Newton step of its own. The e² keeps it within half a pixel.
__device__ inline void add_demons_force(ThreadIndex thread, RasterShape shape, float fixed_gain,
                                        float epsilon, const float* fixed, const float* warped,
                                        const float* residuals, const float* displacement, float* pushed) {
  const int i = thread.y * shape.columns + thread.x;
  const int plane = shape.columns * shape.rows;
  const PixelPoint g = mean_picture_gradient(fixed, fixed_gain, warped, shape, thread.x, thread.y);
  const float e = residuals[i];
  const float force = e / (g.x * g.x + g.y * g.y + e * e + epsilon);
  pushed[i] = displacement[i] + (has_level(force) ? force * g.x : 0.0F);
  pushed[plane + i] = displacement[plane + i] + (has_level(force) ? force * g.y : 0.0F);
}

/// The weights of a Gaussian, from its middle outwards.
typedef struct {
  float weights[6];
} GaussianTaps;

/// Blurs both planes along (dx, dy). A Gaussian is separable, so two passes of 11 taps do the work of 121.
__device__ inline void smooth_displacement(ThreadIndex3 thread, RasterShape shape, int dx, int dy,
                                           GaussianTaps taps, const float* displacement, float* smoothed) {
  const int first_row = thread.z * shape.rows;
  float sum = 0.0F;
  UNROLL
  for (int k = -5; k <= 5; ++k) {
    const int row = first_row + clamp_index(thread.y + k * dy, shape.rows);
    sum += taps.weights[k < 0 ? -k : k] *
           displacement[row * shape.columns + clamp_index(thread.x + k * dx, shape.columns)];
  }
  smoothed[(first_row + thread.y) * shape.columns + thread.x] = sum;
}

/// Carries a displacement to a finer grid. It is zero if the warp has none yet.
__device__ inline void refine_displacement(ThreadIndex thread, RasterShape shape, PictureWarp warp,
                                           const float* displacement, float* refined) {
  const PixelPoint u = displacement_at(warp, displacement, pixel_of_thread(thread));
  refined[thread.y * shape.columns + thread.x] = u.x;
  refined[(shape.rows + thread.y) * shape.columns + thread.x] = u.y;
}
