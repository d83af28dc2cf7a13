// Reading a picture between its pixels, and through a transform. Pixel centres are at whole coordinates, and
// NaN stands for a pixel that is transparent or outside its picture.
#pragma once

#include "compute/device/portable.h"

typedef struct {
  int columns, rows;
} RasterShape;

typedef struct {
  float x, y;
} PixelPoint;

typedef struct {
  float xx, xy, x0, yx, yy, y0;
} AffineMap;

/// T(p) = affine(p + u(p)). The displacement u has a plane for x and then one for y, on a grid of its own,
/// and is measured in that grid's cells.
typedef struct {
  AffineMap affine;
  RasterShape cells;      ///< It has no columns if there is no displacement.
  float pixels_per_cell;  ///< A power of two.
} PictureWarp;

__device__ inline bool has_level(float level) { return level == level; }

__device__ inline bool is_on_picture(RasterShape shape, PixelPoint p, float margin) {
  return p.x >= -margin && p.x <= (float)(shape.columns - 1) + margin && p.y >= -margin &&
         p.y <= (float)(shape.rows - 1) + margin;
}

/// The four pixels round a point, and how far it lies from the first towards the last.
typedef struct {
  int top_left, top_right, bottom_left, bottom_right;
  float across, down;
} PixelQuad;

__device__ inline PixelQuad quad_round(RasterShape shape, PixelPoint p) {
  const float x = min_of(max_of(p.x, 0.0F), (float)(shape.columns - 1));
  const float y = min_of(max_of(p.y, 0.0F), (float)(shape.rows - 1));
  const int first = (int)y * shape.columns + (int)x;
  const int right = (int)x + 1 < shape.columns ? 1 : 0;
  const int below = (int)y + 1 < shape.rows ? shape.columns : 0;
  const PixelQuad corners = {
      first, first + right, first + below, first + below + right, x - (float)(int)x, y - (float)(int)y};
  return corners;
}

/// A texture unit would do this for nothing, but it knows positions only to 1/256 of a pixel.
__device__ inline float interpolate_quad(GLOBAL_MEM const float* values, PixelQuad q) {
  const float top = values[q.top_left] + q.across * (values[q.top_right] - values[q.top_left]);
  const float bottom = values[q.bottom_left] + q.across * (values[q.bottom_right] - values[q.bottom_left]);
  return top + q.down * (bottom - top);
}

__device__ inline float level_at_point(GLOBAL_MEM const float* levels, RasterShape shape, PixelPoint p) {
  const float level = interpolate_quad(levels, quad_round(shape, p));
  return is_on_picture(shape, p, 0.0F) ? level : not_a_number();
}

__device__ inline PixelPoint pixel_of_thread(ThreadIndex thread) {
  const PixelPoint p = {(float)thread.x, (float)thread.y};
  return p;
}

__device__ inline PixelPoint apply_affine(AffineMap a, PixelPoint p) {
  const PixelPoint q = {a.xx * p.x + a.xy * p.y + a.x0, a.yx * p.x + a.yy * p.y + a.y0};
  return q;
}

/// u(p), in pixels. Grids of different sizes share their outer edge, which is half a pixel from the centre.
__device__ inline PixelPoint displacement_at(PictureWarp warp, GLOBAL_MEM const float* displacement,
                                             PixelPoint p) {
  PixelPoint u = {0.0F, 0.0F};
  if (warp.cells.columns == 0) return u;
  const float scale = warp.pixels_per_cell;
  const PixelPoint cell = {(p.x + 0.5F) / scale - 0.5F, (p.y + 0.5F) / scale - 0.5F};
  const PixelQuad corners = quad_round(warp.cells, cell);
  u.x = scale * interpolate_quad(displacement, corners);
  u.y = scale * interpolate_quad(displacement + (Index)warp.cells.columns * warp.cells.rows, corners);
  return u;
}

__device__ inline PixelPoint apply_warp(PictureWarp warp, GLOBAL_MEM const float* displacement,
                                        PixelPoint p) {
  const PixelPoint u = displacement_at(warp, displacement, p);
  const PixelPoint displaced = {p.x + u.x, p.y + u.y};
  return apply_affine(warp.affine, displaced);
}

/// Each thread gathers its own pixel from the moving picture, so no two write to the same place.
__device__ inline void warp_picture(ThreadIndex thread, int columns, PictureWarp warp,
                                    const float* displacement, RasterShape moving_shape, const float* moving,
                                    float* warped) {
  warped[thread.y * columns + thread.x] =
      level_at_point(moving, moving_shape, apply_warp(warp, displacement, pixel_of_thread(thread)));
}

/// The next level of a pyramid. Weights of 1, 3, 3, 1 blur away what it could not hold.
__device__ inline void halve_picture(ThreadIndex thread, RasterShape shape, const float* levels,
                                     float* halved) {
  float sum = 0.0F;
  float weights = 0.0F;
  UNROLL
  for (int k = 0; k < 16; ++k) {
    const int dx = k % 4 - 1;
    const int dy = k / 4 - 1;
    const float level = levels[clamp_index(2 * thread.y + dy, shape.rows) * shape.columns +
                               clamp_index(2 * thread.x + dx, shape.columns)];
    const float weight = (dx == 0 || dx == 1 ? 3.0F : 1.0F) * (dy == 0 || dy == 1 ? 3.0F : 1.0F);
    sum += has_level(level) ? weight * level : 0.0F;
    weights += has_level(level) ? weight : 0.0F;
  }
  halved[thread.y * ((shape.columns + 1) / 2) + thread.x] = weights > 24.0F ? sum / weights : not_a_number();
}

__device__ inline void stretch_contrast(ThreadIndex thread, int columns, float darkest, float gain,
                                        float* levels) {
  const int i = thread.y * columns + thread.x;
  levels[i] = gain * (levels[i] - darkest);
}
