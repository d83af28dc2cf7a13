// Draws masks, and converts between a picture's pixels and the solver's planes of floats.
#pragma once

#include "compute/numerics/multigrid/laplacian_kernels.h"

/// A line with round ends, in pixels. The launch covers a box from (first_x, first_y).
typedef struct {
  float from_x, from_y, to_x, to_y, radius;
  float value;  ///< 1 masks, and 0 erases.
  int first_x, first_y;
} MaskStroke;

__device__ inline void draw_mask_stroke(ThreadIndex thread, GridLevel level, MaskStroke stroke, float* mask) {
  const float x = (float)(stroke.first_x + thread.x) - stroke.from_x;
  const float y = (float)(stroke.first_y + thread.y) - stroke.from_y;
  const float dx = stroke.to_x - stroke.from_x;
  const float dy = stroke.to_y - stroke.from_y;
  const float along = min_of(max_of((x * dx + y * dy) / max_of(dx * dx + dy * dy, 1e-12F), 0.0F), 1.0F);
  const float distance_squared = (x - along * dx) * (x - along * dx) + (y - along * dy) * (y - along * dy);
  const Index i = level_index(level, 0, stroke.first_x + thread.x, stroke.first_y + thread.y);
  mask[i] = distance_squared <= stroke.radius * stroke.radius ? stroke.value : mask[i];
}

/// Adds every pixel that touches a masked one, even at a corner.
__device__ inline void widen_mask(ThreadIndex thread, GridLevel level, const float* mask, float* wider) {
  float nearby = 0.0F;
  UNROLL
  for (int dy = -1; dy <= 1; ++dy) {
    GLOBAL_MEM const float* row =
        mask + level_index(level, 0, thread.x, clamp_index(thread.y + dy, level.rows));
    nearby += (float)(thread.x > 0) * row[-1] + row[0] + (float)(thread.x < level.columns - 1) * row[1];
  }
  wider[level_index(level, 0, thread.x, thread.y)] = min_of(nearby, 1.0F);
}

/// A pixel is a word of red, green, blue and opacity, as an Image has it. With 16 bits a sample, that word
/// holds the high bytes, and a second one the low. A grey picture has one plane for its colour, and a
/// coloured one three. If it has opacity, that is the last plane.
typedef struct {
  int colours, planes, is_deep;
  float white;
} PixelFormat;

__device__ inline float sample_of(PixelFormat format, unsigned high, unsigned low, int byte) {
  const unsigned upper = high >> 8 * byte & 255U;
  return (float)(int)(format.is_deep ? upper << 8 | (low >> 8 * byte & 255U) : upper);
}

/// A pixel that has just been masked starts white, so what it held has no effect on the result. Colours are
/// multiplied by their opacity, so that those of transparent pixels cannot bleed into a hole.
__device__ inline void load_pixels(ThreadIndex thread, GridLevel level, PixelFormat format,
                                   const unsigned* high, const unsigned* low, const float* mask,
                                   const float* earlier_mask, float* u) {
  const Index pixel = (Index)thread.y * level.columns + thread.x;
  const Index i = level_index(level, 0, thread.x, thread.y);
  if (mask[i] > 0.0F && earlier_mask[i] > 0.0F) return;
  const unsigned low_word = format.is_deep ? low[pixel] : 0U;
  const float opacity = sample_of(format, high[pixel], low_word, 3);
  for (int plane = 0; plane < format.planes; ++plane) {
    const float colour = sample_of(format, high[pixel], low_word, plane);
    const float weighted = opacity == format.white ? colour : colour * opacity / format.white;
    u[i + plane * level.plane_size] =
        mask[i] > 0.0F ? format.white : (plane < format.colours ? weighted : opacity);
  }
}

/// Known pixels are copied, and so come back exactly. The others are shown at u − `back` × p, which is on the
/// way from the iteration before. The biharmonic answer overshoots, and is clamped only here.
__device__ inline void store_pixels(ThreadIndex thread, GridLevel level, PixelFormat format, float back,
                                    const float* mask, const float* u, const float* p,
                                    const unsigned* known_high, const unsigned* known_low, unsigned* high,
                                    unsigned* low) {
  const Index pixel = (Index)thread.y * level.columns + thread.x;
  const Index i = level_index(level, 0, thread.x, thread.y);
  unsigned high_word = known_high[pixel];
  unsigned low_word = format.is_deep ? known_low[pixel] : 0U;
  if (mask[i] > 0.0F) {
    const Index last = i + format.colours * level.plane_size;
    const float opacity = format.planes > format.colours ? u[last] - back * p[last] : format.white;
    const float unweight = opacity == format.white ? 1.0F : format.white / max_of(opacity, 0.5F);
    high_word = low_word = 0U;
    for (int byte = 0; byte < 4; ++byte) {
      const Index own = i + clamp_index(byte, format.colours) * level.plane_size;
      const float value = byte < 3 ? (u[own] - back * p[own]) * unweight : opacity;
      const unsigned sample = (unsigned)rintf(min_of(max_of(value, 0.0F), format.white));
      high_word |= (format.is_deep ? sample >> 8 : sample) << 8 * byte;
      low_word |= (sample & 255U) << 8 * byte;
    }
  }
  high[pixel] = high_word;
  if (format.is_deep) low[pixel] = low_word;
}

/// Shows the mask on the picture. If `cover` is 0 it is a red tint, through which the damage can still be
/// seen.
__device__ inline void mark_mask(ThreadIndex thread, GridLevel level, unsigned cover, const float* mask,
                                 const unsigned* known, unsigned* marked) {
  const Index pixel = (Index)thread.y * level.columns + thread.x;
  const unsigned own = known[pixel];
  const unsigned covered = cover == 0 ? (own >> 1 & 0x007F7F7FU) + 0xFF301080U : cover;
  marked[pixel] = mask[level_index(level, 0, thread.x, thread.y)] > 0.0F ? covered : own;
}

__device__ inline void mask_to_field(ThreadIndex thread, GridLevel level, const float* mask, float* values) {
  values[(Index)thread.y * level.columns + thread.x] = mask[level_index(level, 0, thread.x, thread.y)];
}

/// The mean square of the change in a pixel's three colours, in levels of 8 bits.
__device__ inline void squared_pixel_change(ThreadIndex thread, int columns, const unsigned* before,
                                            const unsigned* after, float* values) {
  const Index pixel = (Index)thread.y * columns + thread.x;
  int sum = 0;
  UNROLL
  for (int shift = 0; shift < 24; shift += 8) {
    const int change = (int)(after[pixel] >> shift & 255U) - (int)(before[pixel] >> shift & 255U);
    sum += change * change;
  }
  values[pixel] = (float)sum / 3.0F;
}
