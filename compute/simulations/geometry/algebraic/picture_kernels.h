// The kernels on either side of the casting: they aim rays from the camera and at the lamp, and turn the hits
// into pixels or depths.
#pragma once

#include "compute/simulations/geometry/algebraic/cast_kernels.h"

/// In the coordinates of the unit ball. `right` and `up` are as long as one pixel at the target.
typedef struct {
  float target[3];
  float right[3];
  float up[3];
  float forward[3];
  float inverse_distance;  ///< Of the eye from the target. It is 0 for parallel rays.
  float towards_lamp[3];
  int columns, rows;
} RayCamera;

/// The pixels of one launch. Each has `samples` rays, which lie side by side.
typedef struct {
  int first;
  int samples;
  int stride;     ///< A preview casts one ray for each square of pixels with this side.
  int is_listed;  ///< The pixels are those of a list, and not all of them.
} PixelBatch;

/// Light in linear units.
typedef struct {
  float outside[3];
  float inside[3];
} SurfaceColours;

// Pixels are numbered in tiles of 8 by 4, one for each warp. Rays that lie close take nearly the same path
// through the search, so fewer of the warp's threads wait for the others than in a row of 32.
enum { RAY_TILE_COLUMNS = 8, RAY_TILE_ROWS = 4 };

__device__ inline ThreadIndex numbered_pixel(int number, int columns, int stride) {
  const int tiles_across = (columns + RAY_TILE_COLUMNS * stride - 1) / (RAY_TILE_COLUMNS * stride);
  const int tile = number / (RAY_TILE_COLUMNS * RAY_TILE_ROWS);
  const ThreadIndex pixel = {
      stride * (tile % tiles_across * RAY_TILE_COLUMNS + number % RAY_TILE_COLUMNS),
      stride * (tile / tiles_across * RAY_TILE_ROWS + number / RAY_TILE_COLUMNS % RAY_TILE_ROWS)};
  return pixel;
}

__device__ inline ThreadIndex batch_pixel(PixelBatch batch, int index, GLOBAL_MEM const unsigned* list,
                                          int columns) {
  return numbered_pixel(batch.is_listed ? (int)list[batch.first + index] : batch.first + index, columns,
                        batch.stride);
}

__device__ inline float dot_of_three(const float* a, const float* b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

__device__ inline void normalise_three(float* a) {
  const float scale = 1.0F / sqrtf(max_of(dot_of_three(a, a), 1e-30F));
  for (int axis = 0; axis < 3; ++axis) a[axis] *= scale;
}

/// The part of a line that lies within the unit ball, from `behind` before the given point onwards. The ray's
/// origin is where the line is nearest the centre, so that its numbers stay small.
__device__ inline SurfaceRay ray_in_ball(const float* point, const float* direction, float behind) {
  SurfaceRay ray;
  const float along = dot_of_three(point, direction);
  for (int axis = 0; axis < 3; ++axis) {
    ray.origin[axis] = point[axis] - along * direction[axis];
    ray.direction[axis] = direction[axis];
  }
  // The ball is a hair larger, so that rounding cannot cut holes in a sphere of the same radius.
  ray.end = sqrtf(max_of(1.000004F - dot_of_three(ray.origin, ray.origin), 0.0F));
  ray.start = max_of(-ray.end, along - behind);
  return ray;
}

__device__ inline void aim_camera_rays(ThreadIndex thread, RayCamera camera, PixelBatch batch,
                                       const unsigned* list, SurfaceRay* rays) {
  const ThreadIndex pixel = batch_pixel(batch, thread.x / batch.samples, list, camera.columns);
  // Each sample has a column and a row of its own within the pixel, so that edges of any slope are smooth.
  const int sample = thread.x % batch.samples;
  const int row = batch.samples == 4 ? (0x2031 >> 4 * sample & 3) : sample * 3 % batch.samples;
  const float spacing = (float)batch.stride / (float)batch.samples;
  const float across = (float)pixel.x - 0.5F * (float)camera.columns + ((float)sample + 0.5F) * spacing;
  const float up = 0.5F * (float)camera.rows - (float)pixel.y - ((float)row + 0.5F) * spacing;

  float point[3];
  float direction[3];
  for (int axis = 0; axis < 3; ++axis) {
    const float offset = across * camera.right[axis] + up * camera.up[axis];
    point[axis] = camera.target[axis] + offset;
    direction[axis] = camera.forward[axis] + offset * camera.inverse_distance;
  }
  if (camera.inverse_distance > 0.0F) normalise_three(direction);
  SurfaceRay ray = ray_in_ball(point, direction, infinity());
  if (pixel.x >= camera.columns || pixel.y >= camera.rows) ray.end = ray.start;
  rays[thread.x] = ray;
}

/// The normal on the side that the ray sees. A singular point has none, and is made to face the eye.
__device__ inline void facing_normal(SurfaceRay ray, SurfaceHit hit, float* normal) {
  const int is_known = dot_of_three(hit.gradient, hit.gradient) > 0.0F;
  const float side = dot_of_three(hit.gradient, ray.direction) > 0.0F ? -1.0F : 1.0F;
  for (int axis = 0; axis < 3; ++axis)
    normal[axis] = is_known ? side * hit.gradient[axis] : -ray.direction[axis];
  normalise_three(normal);
}

/// A shadow ray starts `clearance` above the surface, or that surface itself would be the first thing it met.
__device__ inline void aim_shadow_rays(ThreadIndex thread, RayCamera camera, float clearance,
                                       const SurfaceRay* rays, const SurfaceHit* hits,
                                       SurfaceRay* shadow_rays) {
  const SurfaceRay ray = rays[thread.x];
  const SurfaceHit hit = hits[thread.x];
  float normal[3];
  facing_normal(ray, hit, normal);
  const int is_lit = !isnan(hit.t) && dot_of_three(normal, camera.towards_lamp) > 0.0F;
  float point[3];
  for (int axis = 0; axis < 3; ++axis)
    point[axis] = is_lit ? ray.origin[axis] + hit.t * ray.direction[axis] + clearance * normal[axis] : 0.0F;
  SurfaceRay shadow_ray = ray_in_ball(point, camera.towards_lamp, 0.0F);
  if (!is_lit) shadow_ray.end = shadow_ray.start;
  shadow_rays[thread.x] = shadow_ray;
}

/// Adds the light that one hit sends to the eye: from the lamp, from the sky, and from a glow at the eye.
__device__ inline void add_surface_light(RayCamera camera, SurfaceColours colours, SurfaceRay ray,
                                         SurfaceHit hit, int is_shadowed, float* light) {
  float normal[3];
  facing_normal(ray, hit, normal);
  float halfway[3];
  float upwards[3];
  for (int axis = 0; axis < 3; ++axis) {
    halfway[axis] = camera.towards_lamp[axis] - ray.direction[axis];
    upwards[axis] = camera.up[axis];
  }
  normalise_three(halfway);
  normalise_three(upwards);
  const float facing = max_of(-dot_of_three(normal, ray.direction), 0.0F);
  const float lamp = is_shadowed ? 0.0F : max_of(dot_of_three(normal, camera.towards_lamp), 0.0F);
  const float sky = 0.5F + 0.5F * dot_of_three(normal, upwards);
  // Less of the sky reaches what lies deep in the ball, and that tells the eye how far away it is.
  const float open = 0.68F - 0.45F * hit.t;
  float glint = max_of(dot_of_three(normal, halfway), 0.0F);
  for (int i = 0; i < 3; ++i) glint *= glint;
  const float sheen = glint;
  for (int i = 0; i < 4; ++i) glint *= glint;
  const float grazing = (1.0F - facing) * (1.0F - facing);
  const float gloss =
      min_of(4.0F * lamp, 1.0F) * (0.55F * glint + 0.035F * sheen) + 0.16F * grazing * grazing * open * sky;
  for (int channel = 0; channel < 3; ++channel) {
    const float blueness = (float)channel - 1.0F;
    const float arriving = lamp * (0.8F - 0.06F * blueness) +
                           open * (0.2F * facing + (0.07F + 0.17F * sky) * (1.0F + 0.08F * blueness));
    const float colour = hit.is_inside ? colours.inside[channel] : colours.outside[channel];
    light[channel] += min_of(colour * arriving + gloss, 1.0F);
  }
}

/// Averages each pixel's samples. Its first ray gives `work`, the number of pieces tested, and its depth.
__device__ inline void shade_surface(ThreadIndex thread, RayCamera camera, SurfaceColours colours,
                                     PixelBatch batch, const unsigned* list, const SurfaceRay* rays,
                                     const SurfaceHit* hits, int has_shadows, const SurfaceHit* shadow_hits,
                                     unsigned* pixels, float* work, float* depths) {
  float light[3] = {0.0F, 0.0F, 0.0F};
  float covered = 0.0F;
  for (int i = thread.x * batch.samples; i < (thread.x + 1) * batch.samples; ++i) {
    if (isnan(hits[i].t)) continue;
    add_surface_light(camera, colours, rays[i], hits[i], has_shadows && !isnan(shadow_hits[i].t), light);
    covered += 1.0F;
  }
  unsigned word = (unsigned)rintf(255.0F * covered / (float)batch.samples) << 24;
  for (int channel = 0; channel < 3; ++channel) {
    // An empty pixel has a colour too, or a dark fringe would appear when the picture is scaled.
    const float mean = covered > 0.0F ? light[channel] / covered : 0.3F * colours.outside[channel];
    word |= (unsigned)rintf(255.0F * sqrtf(mean)) << 8 * channel;  // A gamma of 2 is near enough to sRGB's.
  }
  const Index first = (Index)thread.x * batch.samples;
  const int evaluations = hits[first].evaluations;
  float from_target[3];
  for (int axis = 0; axis < 3; ++axis)
    from_target[axis] =
        rays[first].origin[axis] + hits[first].t * rays[first].direction[axis] - camera.target[axis];
  const ThreadIndex corner = batch_pixel(batch, thread.x, list, camera.columns);
  for (int y = corner.y; y < corner.y + batch.stride && y < camera.rows; ++y) {
    for (int x = corner.x; x < corner.x + batch.stride && x < camera.columns; ++x) {
      pixels[(Index)y * camera.columns + x] = word;
      if (batch.is_listed) continue;
      depths[(Index)y * camera.columns + x] = 0.5F * dot_of_three(from_target, camera.forward);
      work[(Index)(camera.rows - 1 - y) * camera.columns + x] =
          evaluations > 0 ? (float)evaluations : not_a_number();
    }
  }
}

/// Flags the pixels that need more samples: those that differ from the mean of two opposite neighbours. That
/// passes over smooth shading, however steep.
__device__ inline void flag_jagged_pixels(ThreadIndex thread, int columns, int rows, const unsigned* pixels,
                                          unsigned* flags) {
  const ThreadIndex pixel = numbered_pixel(thread.x, columns, 1);
  const int x = clamp_index(pixel.x, columns);
  const int y = clamp_index(pixel.y, rows);
  const Index row = (Index)y * columns;
  const unsigned own = pixels[row + x];
  const unsigned left = pixels[row + clamp_index(x - 1, columns)];
  const unsigned right = pixels[row + clamp_index(x + 1, columns)];
  const unsigned above = pixels[(Index)clamp_index(y - 1, rows) * columns + x];
  const unsigned below = pixels[(Index)clamp_index(y + 1, rows) * columns + x];
  const int limit = 10;
  int is_jagged = 0;
  for (int shift = 0; shift < 32; shift += 8) {
    const int twice = 2 * (int)(own >> shift & 255U);
    const int across = (int)(left >> shift & 255U) + (int)(right >> shift & 255U) - twice;
    const int down = (int)(above >> shift & 255U) + (int)(below >> shift & 255U) - twice;
    is_jagged |= across > limit || across < -limit || down > limit || down < -limit;
  }
  flags[thread.x] = is_jagged && x == pixel.x && y == pixel.y;
}

/// For rays along -z. Row 0 of `depths` is at the lowest y.
__device__ inline void store_depths(ThreadIndex thread, PixelBatch batch, int side, float radius,
                                    const SurfaceHit* hits, float* depths) {
  const ThreadIndex pixel = numbered_pixel(batch.first + thread.x, side, 1);
  if (pixel.x < side && pixel.y < side)
    depths[(Index)(side - 1 - pixel.y) * side + pixel.x] = -radius * hits[thread.x].t;
}
