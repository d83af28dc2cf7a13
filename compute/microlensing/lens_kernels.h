// Inverse ray shooting. In Einstein radii, a ray through x in the lens plane reaches the source plane at
//   y = ((1 − κₛ + γ)x₁, (1 − κₛ − γ)x₂) − Σ mᵢ(x − xᵢ)/|x − xᵢ|²,
// and a pixel's magnification is the rays that land in it over those that would without the lens.
#pragma once

#include "compute/core/random_kernels.h"

/// A star's place over its mass, and one over its mass. See deflect. Padded to load in one instruction.
typedef struct {
  float x_over_mass, y_over_mass, inverse_mass, unused;
} Star;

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
} Shooting;

typedef struct {
  float x, y;
  int exists;
  float bend_x, bend_y;  ///< The stars' deflection, summed so far.
} Ray;

PORTABLE Ray aim(Shooting shooting, int tile, int pass) {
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
  // Within its cell, a ray is shifted by a multiple of an irrational number (in 32-bit fractions: the
  // golden ratio and √2). A plain lattice would beat against the pixels and stripe the map.
  const float shift_x = unit_random((unsigned)row * 0x9E3779B9U);
  const float shift_y = unit_random((unsigned)column * 0x6A09E667U);
  const int from_centre_x = column - shooting.columns / 2;
  const int from_centre_y = row - shooting.rows / 2;
  const Ray ray = {((float)from_centre_x + shift_x) * shooting.spacing,
                   ((float)from_centre_y + shift_y) * shooting.spacing,
                   column < shooting.columns && row < shooting.rows, 0.0F, 0.0F};
  return ray;
}

/// The inner loop of it all. With d = (x − xᵢ)/m the deflection is d/|d|², so the mass costs no
/// instruction: six multiply-adds and a reciprocal. The 1e-30 keeps a ray that hits a star finite.
PORTABLE Ray deflect(Ray ray, Star star) {
  const float dx = ray.x * star.inverse_mass - star.x_over_mass;
  const float dy = ray.y * star.inverse_mass - star.y_over_mass;
  const float inverse_square = 1.0F / (dx * dx + (dy * dy + 1e-30F));
  ray.bend_x += dx * inverse_square;
  ray.bend_y += dy * inverse_square;
  return ray;
}

/// Counts are integers, so the order in which rays land cannot change the map.
PORTABLE void land(Shooting shooting, Ray ray, GLOBAL unsigned* counts) {
  const float side = (float)shooting.pixels;
  const float x = (shooting.stretch_x * ray.x - ray.bend_x) * shooting.pixels_per_unit + 0.5F * side;
  const float y = (shooting.stretch_y * ray.y - ray.bend_y) * shooting.pixels_per_unit + 0.5F * side;
  if (ray.exists && x >= 0.0F && x < side && y >= 0.0F && y < side) {
    count_one(counts + (Index)(int)y * shooting.pixels + (int)x);
  }
}

/// The stars that one launch takes. Millions in one loop would outlast a display's watchdog, so between
/// launches a ray's bend waits in memory.
typedef struct {
  int first, end;
  int is_last;
} Leg;

PORTABLE Index bend_index(Shooting shooting, Item item) {
  return 2 * ((Index)item.y * shooting.tiles + item.x);
}

/// An item is a ray: tiles along x, and passes along y.
PORTABLE Ray start_leg(Shooting shooting, Item item, int first_pass, Leg leg, GLOBAL const float* bends) {
  Ray ray = aim(shooting, item.x, first_pass + item.y);
  if (leg.first > 0 && ray.exists) {
    ray.bend_x = bends[bend_index(shooting, item)];
    ray.bend_y = bends[bend_index(shooting, item) + 1];
  }
  return ray;
}

PORTABLE void end_leg(Shooting shooting, Item item, Leg leg, Ray ray, GLOBAL float* bends,
                      GLOBAL unsigned* counts) {
  if (leg.is_last) {
    land(shooting, ray, counts);
  } else if (ray.exists) {
    bends[bend_index(shooting, item)] = ray.bend_x;
    bends[bend_index(shooting, item) + 1] = ray.bend_y;
  }
}

KERNEL void shoot_rays(Item item, Shooting shooting, int first_pass, Leg leg, GLOBAL const Star* stars,
                       GLOBAL float* bends, GLOBAL unsigned* counts) {
  Ray ray = start_leg(shooting, item, first_pass, leg, bends);
  for (int i = leg.first; i < leg.end; ++i) ray = deflect(ray, stars[i]);
  end_leg(shooting, item, leg, ray, bends, counts);
}

/// Turns counts into a map of `bins` a side. While rays are few, a bin pools several pixels.
KERNEL void magnification_map(Item item, int pixels, int bins, float unlensed_count,
                              GLOBAL const unsigned* counts, GLOBAL float* map) {
  const Index left = (Index)item.x * pixels / bins;
  const Index right = (Index)(item.x + 1) * pixels / bins;
  const Index bottom = (Index)item.y * pixels / bins;
  const Index top = (Index)(item.y + 1) * pixels / bins;
  Index rays = 0;
  for (Index y = bottom; y < top; ++y) {
    for (Index x = left; x < right; ++x) rays += counts[y * pixels + x];
  }
  map[(Index)item.y * bins + item.x] =
      (float)rays / (unlensed_count * (float)((right - left) * (top - bottom)));
}
