// The fast method. The host has summed each tile's far stars into a power series (ray_tiles.h). An item
// takes one line of a tile's rays. Along a line the series is two real polynomials, which cost half as much
// as a complex one; and rays that follow each other mostly land in the same pixel, so one atomic counts them.
#pragma once

#include "compute/simulations/astronomy/microlensing/lens_kernels.h"

enum { USUAL_TERMS = 10, TILE_TERMS = 16 };

/// The rays that an item has under way at once: a CPU's vectors, or a GPU thread's registers.
#if defined(__OPENCL_C_VERSION__) || defined(__CUDA_ARCH__)
enum { BUNDLE = 4 };
#else
enum { BUNDLE = 16 };
#endif

/// A tile is `side` lines of `side` rays. Within it, s numbers the lines and t runs along one, each from −1
/// to 1, so a ray is at (s + lean·t, t). Results are in pixels, so float32 is enough at any zoom.
typedef struct {
  /// The landing is the series in t + s/(lean − i), as x + iy, plus the spans times the ray's place.
  float series[2 * TILE_TERMS];
  float span_x, span_y;
  int terms;
  int first_star, stars;  ///< The near ones, in the tile's own coordinates.
  unsigned first_line;    ///< In the whole lattice.
  unsigned scrambled;     ///< Varies the order of passes from tile to tile.
  int rows;               ///< Inside the shooting rectangle,
  int left, right;        ///< whose sides cut each line where 64·line + LEAN·row reaches these.
} RayTile;

/// A set of passes takes every `stride`th line, and every `stride`th ray of those.
typedef struct {
  int side, first_tile;
  int stride_bits;
  unsigned path;
  int pixels;
} Volley;

/// One line of a volley.
typedef struct {
  float x[TILE_TERMS], y[TILE_TERMS];
  float s, t, dt;
  int rays;
} RayLine;

/// The first row at or after `row` that the volley takes, counted in strides.
__device__ inline int strides_to(int row, int first_row, int stride_bits) {
  return row > first_row ? (row - first_row + (1 << stride_bits) - 1) >> stride_bits : 0;
}

__device__ inline RayLine line_of(int terms, Volley volley, GLOBAL_MEM const RayTile* tile, int number) {
  // As in aim, each pair of the path's bits picks a quarter of what is left.
  const unsigned path = volley.path ^ tile->scrambled;
  int column = 0;
  int row = 0;
  for (int level = 0; level < volley.stride_bits; ++level) {
    const int quarter = (int)(path >> (2 * level)) & 3;
    column |= (quarter & 1) << level;
    row |= ((quarter & 1) ^ (quarter >> 1)) << level;
  }
  column += number << volley.stride_bits;
  const int end_row = (tile->right - 64 * column + LEAN - 1) / LEAN;
  const int first = strides_to((tile->left - 64 * column + LEAN - 1) / LEAN, row, volley.stride_bits);
  const int end = strides_to(end_row < tile->rows ? end_row : tile->rows, row, volley.stride_bits);

  RayLine line;
  const float step = 2.0F / (float)volley.side;
  line.rays = column < volley.side ? end - first : 0;
  line.s = (float)column * step - 1.0F;
  line.t =
      ((float)(row + (first << volley.stride_bits)) + shift_of_line(tile->first_line + (unsigned)column)) *
          step -
      1.0F;
  line.dt = (float)(1 << volley.stride_bits) * step;

  // Horner's rule, repeated, moves the series' origin to the line.
  const float lean = (float)LEAN / 64;
  const float origin_x = line.s * (lean / (1.0F + lean * lean));
  const float origin_y = line.s * (1.0F / (1.0F + lean * lean));
  UNROLL
  for (int k = 0; k < terms; ++k) {
    line.x[k] = tile->series[2 * k];
    line.y[k] = tile->series[2 * k + 1];
  }
  UNROLL
  for (int settled = 0; settled < terms - 1; ++settled) {
    UNROLL
    for (int k = terms - 2; k >= 0; --k) {
      if (k < settled) continue;
      line.x[k] = line.x[k] + line.x[k + 1] * origin_x - line.y[k + 1] * origin_y;
      line.y[k] = line.y[k] + line.x[k + 1] * origin_y + line.y[k + 1] * origin_x;
    }
  }
  line.x[0] += tile->span_x * line.s;
  line.x[1] += tile->span_x * lean;
  line.y[1] += tile->span_y;
  return line;
}

typedef struct {
  float x[BUNDLE], y[BUNDLE];
} Landings;

/// Of the line's rays from number `first` on.
__device__ inline Landings land_bundle(int terms, const RayLine* line, int first,
                                       GLOBAL_MEM const Star* stars, int count) {
  const float start = line->t + (float)first * line->dt;
  float ray_x[BUNDLE];
  float ray_y[BUNDLE];
  Landings at;
  UNROLL_OR_VECTORISE
  for (int i = 0; i < BUNDLE; ++i) {
    const float t = start + (float)i * line->dt;
    float x = line->x[terms - 1];
    float y = line->y[terms - 1];
    UNROLL
    for (int k = terms - 2; k >= 0; --k) {
      x = x * t + line->x[k];
      y = y * t + line->y[k];
    }
    at.x[i] = x;
    at.y[i] = y;
    ray_x[i] = line->s + t * ((float)LEAN / 64);
    ray_y[i] = t;
  }
  for (int j = 0; j < count; ++j) {
    const Star star = stars[j];
    UNROLL_OR_VECTORISE
    for (int i = 0; i < BUNDLE; ++i) {
      // Its mass is negative, so the sum can run on from the landing.
      const Ray straight = {ray_x[i], ray_y[i], 1, at.x[i], at.y[i]};
      const Ray bent = deflect(straight, star);
      at.x[i] = bent.bend_x;
      at.y[i] = bent.bend_y;
    }
  }
  return at;
}

__device__ inline void shoot_line(int terms, Volley volley, GLOBAL_MEM const RayTile* tile, int number,
                                  GLOBAL_MEM const Star* stars, GLOBAL_MEM unsigned* counts) {
  const RayLine line = line_of(terms, volley, tile, number);
  const int near = tile->stars;
  stars += tile->first_star;
  unsigned pixel = NO_PIXEL;
  int since = 0;  // The first ray of the run that has landed there.
  for (int first = 0; first < line.rays; first += BUNDLE) {
    const Landings at = land_bundle(terms, &line, first, stars, near);
    unsigned pixels[BUNDLE];
    UNROLL_OR_VECTORISE
    for (int i = 0; i < BUNDLE; ++i) {
      const Landing landing = {at.x[i], at.y[i]};
      pixels[i] = pixel_at(landing, volley.pixels);
    }
    if (first + BUNDLE > line.rays) {
      UNROLL_OR_VECTORISE
      for (int i = 0; i < BUNDLE; ++i) pixels[i] = first + i < line.rays ? pixels[i] : NO_PIXEL;
    }
    UNROLL
    for (int i = 0; i < BUNDLE; ++i) {
      const int ends_run = pixels[i] != pixel;
      if (ends_run & (pixel != NO_PIXEL)) atomicAdd(counts + pixel, (unsigned)(first + i - since));
      since = ends_run ? first + i : since;
      pixel = pixels[i];
    }
  }
  if (pixel != NO_PIXEL) atomicAdd(counts + pixel, (unsigned)(line.rays - since));
}

/// Items are lines along x, and tiles along y. Each length of series is a loop of its own, kept in registers.
__device__ inline void shoot_lines(ThreadIndex thread, Volley volley, const RayTile* tiles, const Star* stars,
                                   unsigned* counts) {
  GLOBAL_MEM const RayTile* tile = tiles + volley.first_tile + thread.y;
  if (tile->terms <= 7) {
    shoot_line(7, volley, tile, thread.x, stars, counts);
  } else {
    shoot_line(USUAL_TERMS, volley, tile, thread.x, stars, counts);
  }
}

/// Few tiles have more terms. In the same kernel, their registers would cost all a quarter of their threads.
__device__ inline void shoot_long_lines(ThreadIndex thread, Volley volley, const RayTile* tiles,
                                        const Star* stars, unsigned* counts) {
  shoot_line(TILE_TERMS, volley, tiles + volley.first_tile + thread.y, thread.x, stars, counts);
}

/// Where one ray lies in a tile, and then where it lands.
typedef struct {
  int tile, side;
  int line, number;
  int exists;
  float s, t;
  Landing landing;
} TileRay;

__device__ inline void trace_lines(ThreadIndex thread, const RayTile* tiles, const Star* stars,
                                   TileRay* rays) {
  TileRay ray = rays[thread.x];
  GLOBAL_MEM const RayTile* tile = tiles + ray.tile;
  const Volley every_ray = {ray.side, 0, 0, 0, 0};
  const RayLine line = line_of(TILE_TERMS, every_ray, tile, ray.line);
  const Landings at = land_bundle(TILE_TERMS, &line, ray.number, stars + tile->first_star, tile->stars);
  ray.exists = ray.number < line.rays;
  ray.s = line.s;
  ray.t = line.t + (float)ray.number * line.dt;
  ray.landing.x = at.x[0];
  ray.landing.y = at.y[0];
  rays[thread.x] = ray;
}
