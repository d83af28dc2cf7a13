// What is made from a transform: its maps both ways, its Jacobian, and the pictures that show it.
#pragma once

#include "compute/simulations/imaging/register/warp_kernels.h"

__device__ inline void map_pixels_forwards(ThreadIndex thread, int columns, PictureWarp warp,
                                           const float* displacement, float* map_x, float* map_y) {
  const PixelPoint q = apply_warp(warp, displacement, pixel_of_thread(thread));
  map_x[thread.y * columns + thread.x] = q.x;
  map_y[thread.y * columns + thread.x] = q.y;
}

/// Undoes the affine part, and then solves p + u(p) = target by iterating. Damped steps converge even where
/// the picture is stretched to three times its size.
__device__ inline void map_pixels_backwards(ThreadIndex thread, int columns, AffineMap inverse,
                                            PictureWarp warp, const float* displacement, float* map_x,
                                            float* map_y) {
  const PixelPoint target = apply_affine(inverse, pixel_of_thread(thread));
  PixelPoint p = target;
  for (int i = 0; i < 100; ++i) {
    const PixelPoint u = displacement_at(warp, displacement, p);
    const PixelPoint miss = {target.x - p.x - u.x, target.y - p.y - u.y};
    if (fabsf(miss.x) + fabsf(miss.y) < 1e-3F) break;
    p.x += (i == 0 ? 1.0F : 0.6F) * miss.x;
    p.y += (i == 0 ? 1.0F : 0.6F) * miss.y;
  }
  map_x[thread.y * columns + thread.x] = p.x;
  map_y[thread.y * columns + thread.x] = p.y;
}

/// The factor by which the warp changes areas. Where it is negative, the picture is folded over itself.
__device__ inline void find_warp_jacobian(ThreadIndex thread, int columns, PictureWarp warp,
                                          const float* displacement, float* jacobian) {
  PixelPoint u[4];
  UNROLL
  for (int k = 0; k < 4; ++k) {
    const float side = k % 2 == 0 ? -0.5F : 0.5F;
    const PixelPoint p = {(float)thread.x + (k < 2 ? side : 0.0F), (float)thread.y + (k < 2 ? 0.0F : side)};
    u[k] = displacement_at(warp, displacement, p);
  }
  jacobian[thread.y * columns + thread.x] =
      (warp.affine.xx * warp.affine.yy - warp.affine.xy * warp.affine.yx) *
      ((1.0F + u[1].x - u[0].x) * (1.0F + u[3].y - u[2].y) - (u[3].x - u[2].x) * (u[1].y - u[0].y));
}

__device__ inline unsigned opaque_word(float red, float green, float blue) {
  return (unsigned)(255.0F * min_of(red, 1.0F)) | (unsigned)(255.0F * min_of(green, 1.0F)) << 8 |
         (unsigned)(255.0F * min_of(blue, 1.0F)) << 16 | 0xFF000000U;
}

/// The fixed picture is amber, and the moving one is blue. Both run from nearly black to nearly white.
__device__ inline unsigned tinted_level(float level, bool is_fixed) {
  const float v = has_level(level) ? 0.05F + 0.95F * max_of(level, 0.0F) : 0.0F;
  const float strong = v * (2.0F - v);
  const float weak = v * (0.3F + 0.6F * v);
  return opaque_word(is_fixed ? strong : weak, v * (1.2F - 0.22F * v), is_fixed ? weak : strong);
}

__device__ inline void draw_picture_chequerboard(ThreadIndex thread, int columns, int square,
                                                 const float* fixed, const float* warped, unsigned* pixels) {
  const int i = thread.y * columns + thread.x;
  const bool is_fixed = (thread.x / square + thread.y / square) % 2 == 0 || !has_level(warped[i]);
  pixels[i] = tinted_level(is_fixed ? fixed[i] : warped[i], is_fixed);
}

/// The warped picture, with a square grid that was ruled on it before it moved. `warp` leads to the grid's
/// cells.
__device__ inline void draw_deformed_grid(ThreadIndex thread, int columns, PictureWarp warp,
                                          const float* displacement, float half_line, const float* warped,
                                          unsigned* pixels) {
  const int i = thread.y * columns + thread.x;
  const PixelPoint q = apply_warp(warp, displacement, pixel_of_thread(thread));
  const float from_line = min_of(fabsf(q.x - rintf(q.x)), fabsf(q.y - rintf(q.y)));
  const float ink = 0.9F * min_of(max_of(1.5F - from_line / half_line, 0.0F), 1.0F);
  const float v = (1.0F - ink) * (0.05F + 0.75F * max_of(warped[i], 0.0F));
  pixels[i] = has_level(warped[i])
                  ? opaque_word(0.6F * v + ink, 0.95F * v + 0.8F * ink, 1.25F * v + 0.4F * ink)
                  : 0xFF000000U;
}

/// Reads a picture in its own colours through a map. They are weighted by their opacity, so that what lies
/// under a transparent pixel does not bleed into its neighbours.
__device__ inline void resample_colours(ThreadIndex thread, int columns, const float* map_x,
                                        const float* map_y, RasterShape shape, const unsigned* colours,
                                        unsigned* pixels) {
  const int i = thread.y * columns + thread.x;
  const PixelPoint p = {map_x[i], map_y[i]};
  const PixelQuad q = quad_round(shape, p);
  const unsigned words[4] = {colours[q.top_left], colours[q.top_right], colours[q.bottom_left],
                             colours[q.bottom_right]};
  float sums[4] = {0.0F};
  UNROLL
  for (int k = 0; k < 4; ++k) {
    const float weight = (k % 2 == 0 ? 1.0F - q.across : q.across) * (k < 2 ? 1.0F - q.down : q.down) *
                         (float)(words[k] >> 24);
    UNROLL
    for (int c = 0; c < 3; ++c) sums[c] += weight * (float)((words[k] >> (8 * c)) & 255U);
    sums[3] += weight;
  }
  unsigned word = (unsigned)rintf(sums[3]) << 24;
  UNROLL
  for (int c = 0; c < 3; ++c) word |= (unsigned)rintf(sums[c] / max_of(sums[3], 1e-6F)) << (8 * c);
  pixels[i] = is_on_picture(shape, p, 0.5F) ? word : 0U;
}
