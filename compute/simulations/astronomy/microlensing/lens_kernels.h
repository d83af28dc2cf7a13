// Inverse ray shooting. In Einstein radii, a ray through x in the lens plane reaches the source plane at
//   y = ((1 − κₛ + γ)x₁, (1 − κₛ − γ)x₂) − Σ mᵢ(x − xᵢ)/|x − xᵢ|²,
// and a pixel's magnification is the rays that land in it over those that would without the lens.
#pragma once

#include "compute/device/random_kernels.h"

/// A star's place over its mass, and one over its mass. See deflect. Padded to load in one instruction.
typedef struct {
  float x_over_mass, y_over_mass, inverse_mass, unused;
} Star;

/// Every method shoots the same rays: one in each cell of a square lattice. A plain lattice would beat
/// against the pixels and stripe the map. So the rays lie on lines that lean by LEAN 64ths, and each line's
/// are shifted along it by a multiple of the golden ratio.
enum { LEAN = 15 };

/// In cells. With only eight bits, a ray's place along its line is exact however the line is cut up.
__device__ inline float shift_of_line(unsigned line) {
  return (float)(int)((line * 0x9E3779B9U) >> 24) * (1.0F / 256);
}

/// The shooting rectangle is a lattice of square cells, with one ray in each. Cells are grouped in
/// square tiles, and a pass shoots one ray of every tile: so each pass is a coarse map by itself.
typedef struct {
  float spacing;               ///< The side of a cell.
  int columns, rows;           ///< Of cells, centred on the origin. Both are even.
  int tiles_across, tiles;     ///< The last tiles may stick out of the lattice.
  int tile_bits;               ///< A tile is 2^tile_bits cells a side.
  float stretch_x, stretch_y;  ///< 1 − κₛ ± γ.
  int pixels;
  float pixels_per_unit;
  float left, bottom;  ///< Of the map.
} Shooting;

typedef struct {
  float x, y;
  int exists;
  float bend_x, bend_y;  ///< The stars' deflection, summed so far.
} Ray;

__device__ inline Ray aim(Shooting shooting, int tile, int pass) {
  // Each pair of the pass's bits picks a quarter of what is left, so that successive passes lie far
  // apart. Scrambling them by tile turns the moiré of an early map into an even grain.
  const unsigned path = (unsigned)pass ^ scramble((unsigned)tile);
  int column = tile % shooting.tiles_across;
  int row = tile / shooting.tiles_across;
  for (int level = 0; level < shooting.tile_bits; ++level) {
    const int quarter = (int)(path >> (2 * level)) & 3;
    column = 2 * column + (quarter & 1);
    row = 2 * row + ((quarter & 1) ^ (quarter >> 1));
  }
  const float shift_y = shift_of_line((unsigned)(column - LEAN * row / 64));
  const float shift_x = ((float)(LEAN * row % 64) + (float)LEAN * shift_y) * (1.0F / 64);
  const int from_centre_x = column - shooting.columns / 2;
  const int from_centre_y = row - shooting.rows / 2;
  const Ray ray = {((float)from_centre_x + shift_x) * shooting.spacing,
                   ((float)from_centre_y + shift_y) * shooting.spacing,
                   column < shooting.columns && row < shooting.rows, 0.0F, 0.0F};
  return ray;
}

/// The inner loop of it all. With d = (x − xᵢ)/m the deflection is d/|d|², so the mass costs no
/// instruction: six multiply-adds and a reciprocal. The 1e-30 keeps a ray that hits a star finite.
__device__ inline Ray deflect(Ray ray, Star star) {
  const float dx = ray.x * star.inverse_mass - star.x_over_mass;
  const float dy = ray.y * star.inverse_mass - star.y_over_mass;
  const float inverse_square = 1.0F / (dx * dx + (dy * dy + 1e-30F));
  ray.bend_x += dx * inverse_square;
  ray.bend_y += dy * inverse_square;
  return ray;
}

/// In pixels, from the map's lower left corner.
typedef struct {
  float x, y;
} Landing;

__device__ inline Landing landing_of(Shooting shooting, Ray ray) {
  const Landing landing = {
      (shooting.stretch_x * ray.x - ray.bend_x - shooting.left) * shooting.pixels_per_unit,
      (shooting.stretch_y * ray.y - ray.bend_y - shooting.bottom) * shooting.pixels_per_unit};
  return landing;
}

#define NO_PIXEL ((unsigned)-1)

/// From one row of counts to the next. At a large power of two, a column would fall in one set of the cache.
__device__ inline int pitch_of_counts(int pixels) { return pixels % 128 == 0 ? pixels + 16 : pixels; }

/// The floor; but anything under zero or over 65535 may give any number over 65535. A GPU has one instruction
/// for it.
__device__ inline unsigned whole_pixels(float place) {
#if defined(__CUDA_ARCH__)
  return (unsigned)__float2int_rd(place);
#elif defined(__OPENCL_C_VERSION__)
  return (unsigned)convert_int_sat_rtn(place);
#else
  return (unsigned)(int)(place >= 0.0F ? min_of(place, 1e5F) : 1e5F);
#endif
}

__device__ inline unsigned pixel_at(Landing at, int pixels) {
  const unsigned x = whole_pixels(at.x);
  const unsigned y = whole_pixels(at.y);
  const unsigned side = pixels;
  return (x > y ? x : y) < side ? y * (unsigned)pitch_of_counts(pixels) + x : NO_PIXEL;
}

/// Counts are integers, so the order in which rays land cannot change the map.
__device__ inline void land(Shooting shooting, Ray ray, GLOBAL_MEM unsigned* counts) {
  const unsigned pixel = pixel_at(landing_of(shooting, ray), shooting.pixels);
  if (ray.exists && pixel != NO_PIXEL) atomicAdd(counts + pixel, 1U);
}

/// The stars that one launch takes. Millions in one loop would outlast a display's watchdog, so between
/// launches a ray's bend waits in memory.
typedef struct {
  int first, end;
  int is_last;
} Leg;

__device__ inline Index bend_index(Shooting shooting, ThreadIndex thread) {
  return 2 * ((Index)thread.y * shooting.tiles + thread.x);
}

/// An item is a ray: tiles along x, and passes along y.
__device__ inline Ray start_leg(Shooting shooting, ThreadIndex thread, int first_pass, Leg leg,
                                GLOBAL_MEM const float* bends) {
  Ray ray = aim(shooting, thread.x, first_pass + thread.y);
  if (leg.first > 0 && ray.exists) {
    ray.bend_x = bends[bend_index(shooting, thread)];
    ray.bend_y = bends[bend_index(shooting, thread) + 1];
  }
  return ray;
}

__device__ inline void end_leg(Shooting shooting, ThreadIndex thread, Leg leg, Ray ray,
                               GLOBAL_MEM float* bends, GLOBAL_MEM unsigned* counts) {
  if (leg.is_last) {
    land(shooting, ray, counts);
  } else if (ray.exists) {
    bends[bend_index(shooting, thread)] = ray.bend_x;
    bends[bend_index(shooting, thread) + 1] = ray.bend_y;
  }
}

__device__ inline void shoot_rays(ThreadIndex thread, Shooting shooting, int first_pass, Leg leg,
                                  const Star* stars, float* bends, unsigned* counts) {
  Ray ray = start_leg(shooting, thread, first_pass, leg, bends);
  for (int i = leg.first; i < leg.end; ++i) ray = deflect(ray, stars[i]);
  end_leg(shooting, thread, leg, ray, bends, counts);
}

/// The rays of one pass with their bends, to be checked against a sum in double.
__device__ inline void trace_rays(ThreadIndex thread, Shooting shooting, int stride, Leg leg,
                                  const Star* stars, Ray* rays) {
  Ray ray = leg.first > 0 ? rays[thread.x] : aim(shooting, thread.x * stride, 0);
  for (int i = leg.first; i < leg.end; ++i) ray = deflect(ray, stars[i]);
  rays[thread.x] = ray;
}
