// The fast method. The host has expanded the deflection by each tile's far stars in a Taylor series
// (ray_tiles.h), so a ray sums only a few near stars directly.
//
// A thread takes one line of a tile's rays. Along a line the series is two real polynomials, which cost half
// as much as a complex one. Consecutive rays mostly land in the same pixel, so one atomic counts a run of
// them.
#pragma once

#include "compute/simulations/astronomy/microlensing/shooting/lens_kernels.h"

enum { USUAL_TAYLOR_TERMS = 10, MAX_TAYLOR_TERMS = 16 };

/// A thread traces a packet of rays at once: in registers on a GPU, and in vector lanes on a CPU.
#if defined(__OPENCL_C_VERSION__) || defined(__CUDA_ARCH__)
enum { RAY_PACKET = 4 };
#else
enum { RAY_PACKET = 16 };
#endif

/// A tile is `side` lines of `side` rays. Within it, s runs across the lines and t along one, each from −1 to
/// 1, so a ray is at (s + skew·t, t). Results are in pixels of the map, so float32 is enough at any zoom.
typedef struct {
  /// Complex coefficients, as pairs. Without the near stars, a ray lands at this series in t + s/(skew − i),
  /// read as x + iy, plus the Jacobian times the ray's position.
  float taylor[2 * MAX_TAYLOR_TERMS];
  float jacobian_x, jacobian_y;  ///< 1 − κₛ ± γ, times half the side of the tile in pixels.
  int terms;                     ///< How many coefficients the accuracy needs.
  int first_star, stars;         ///< The tile's near stars, which are in its own coordinates.
  unsigned first_line;           ///< The index of its first line in the whole lattice.
  unsigned pass_scramble;        ///< Varies the order of passes from tile to tile.
  int rows;                      ///< How many of its rows lie inside the shooting rectangle.
  int left, right;  ///< The rectangle's sides cut each line where 64·line + SKEW·row reaches these.
} RayTile;

/// The rays of one launch: one line in every 2^stride_bits, and one ray in every 2^stride_bits along it.
typedef struct {
  int side, first_tile;
  int stride_bits;
  unsigned pass_bits;  ///< Chooses the offset within a stride, with two bits for each of stride_bits.
  int pixels;
} LineBatch;

/// The rays at t, t + dt, t + 2 dt… on the line s. The polynomials x(t) and y(t) give where they land.
typedef struct {
  float x[MAX_TAYLOR_TERMS], y[MAX_TAYLOR_TERMS];
  float s, t, dt;
  int rays;
} RayLine;

/// How many strides from `first_row` it takes to reach or pass `row`.
__device__ inline int strides_to(int row, int first_row, int stride_bits) {
  return row > first_row ? (row - first_row + (1 << stride_bits) - 1) >> stride_bits : 0;
}

__device__ inline RayLine make_line(int terms, LineBatch batch, GLOBAL_MEM const RayTile* tile,
                                    int line_index) {
  // As in make_ray, each pair of the pass's bits picks a quadrant of what is left.
  const unsigned pass_bits = batch.pass_bits ^ tile->pass_scramble;
  int column = 0;
  int row = 0;
  for (int level = 0; level < batch.stride_bits; ++level) {
    const int quadrant = (int)(pass_bits >> (2 * level)) & 3;
    column |= (quadrant & 1) << level;
    row |= ((quadrant & 1) ^ (quadrant >> 1)) << level;
  }
  column += line_index << batch.stride_bits;
  const int end_row = (tile->right - 64 * column + SKEW - 1) / SKEW;
  const int first = strides_to((tile->left - 64 * column + SKEW - 1) / SKEW, row, batch.stride_bits);
  const int end = strides_to(end_row < tile->rows ? end_row : tile->rows, row, batch.stride_bits);

  RayLine line;
  const float step = 2.0F / (float)batch.side;
  line.rays = column < batch.side ? end - first : 0;
  line.s = (float)column * step - 1.0F;
  line.t =
      ((float)(row + (first << batch.stride_bits)) + shift_of_line(tile->first_line + (unsigned)column)) *
          step -
      1.0F;
  line.dt = (float)(1 << batch.stride_bits) * step;

  // A Taylor shift, by repeated use of Horner's rule, moves the series' origin onto the line.
  const float skew = (float)SKEW / 64;
  const float origin_x = line.s * (skew / (1.0F + skew * skew));
  const float origin_y = line.s * (1.0F / (1.0F + skew * skew));
  UNROLL
  for (int k = 0; k < terms; ++k) {
    line.x[k] = tile->taylor[2 * k];
    line.y[k] = tile->taylor[2 * k + 1];
  }
  UNROLL
  for (int done = 0; done < terms - 1; ++done) {
    UNROLL
    for (int k = terms - 2; k >= 0; --k) {
      if (k < done) continue;
      line.x[k] = line.x[k] + line.x[k + 1] * origin_x - line.y[k + 1] * origin_y;
      line.y[k] = line.y[k] + line.x[k + 1] * origin_y + line.y[k + 1] * origin_x;
    }
  }
  line.x[0] += tile->jacobian_x * line.s;
  line.x[1] += tile->jacobian_x * skew;
  line.y[1] += tile->jacobian_y;
  return line;
}

typedef struct {
  float x[RAY_PACKET], y[RAY_PACKET];
} MapPositions;

/// Finds where a packet of the line's rays land, starting with the ray `first`.
__device__ inline MapPositions trace_packet(int terms, const RayLine* line, int first,
                                            GLOBAL_MEM const Star* stars, int count) {
  const float start = line->t + (float)first * line->dt;
  float ray_x[RAY_PACKET];
  float ray_y[RAY_PACKET];
  MapPositions landed;
  UNROLL_OR_VECTORISE
  for (int i = 0; i < RAY_PACKET; ++i) {
    const float t = start + (float)i * line->dt;
    float x = line->x[terms - 1];
    float y = line->y[terms - 1];
    UNROLL
    for (int k = terms - 2; k >= 0; --k) {
      x = x * t + line->x[k];
      y = y * t + line->y[k];
    }
    landed.x[i] = x;
    landed.y[i] = y;
    ray_x[i] = line->s + t * ((float)SKEW / 64);
    ray_y[i] = t;
  }
  for (int j = 0; j < count; ++j) {
    const Star star = stars[j];
    UNROLL_OR_VECTORISE
    for (int i = 0; i < RAY_PACKET; ++i) {
      // The host has negated the star's mass, so deflect subtracts α from the position so far.
      const Ray before = {ray_x[i], ray_y[i], 1, landed.x[i], landed.y[i]};
      const Ray after = deflect(before, star);
      landed.x[i] = after.alpha_x;
      landed.y[i] = after.alpha_y;
    }
  }
  return landed;
}

__device__ inline void shoot_line(int terms, LineBatch batch, GLOBAL_MEM const RayTile* tile, int line_index,
                                  GLOBAL_MEM const Star* stars, GLOBAL_MEM unsigned* counts) {
  const RayLine line = make_line(terms, batch, tile, line_index);
  const int near_stars = tile->stars;
  stars += tile->first_star;
  unsigned pixel = NO_PIXEL;
  int run_start = 0;  // The first of the consecutive rays that have landed in `pixel`.
  for (int first = 0; first < line.rays; first += RAY_PACKET) {
    const MapPositions landed = trace_packet(terms, &line, first, stars, near_stars);
    unsigned pixels[RAY_PACKET];
    UNROLL_OR_VECTORISE
    for (int i = 0; i < RAY_PACKET; ++i) {
      const MapPosition position = {landed.x[i], landed.y[i]};
      pixels[i] = pixel_at(position, batch.pixels);
    }
    if (first + RAY_PACKET > line.rays) {
      UNROLL_OR_VECTORISE
      for (int i = 0; i < RAY_PACKET; ++i) pixels[i] = first + i < line.rays ? pixels[i] : NO_PIXEL;
    }
    UNROLL
    for (int i = 0; i < RAY_PACKET; ++i) {
      const int ends_run = pixels[i] != pixel;
      if (ends_run & (pixel != NO_PIXEL)) atomicAdd(counts + pixel, (unsigned)(first + i - run_start));
      run_start = ends_run ? first + i : run_start;
      pixel = pixels[i];
    }
  }
  if (pixel != NO_PIXEL) atomicAdd(counts + pixel, (unsigned)(line.rays - run_start));
}

/// The grid has lines along x and tiles along y. Each call has a constant number of terms, so its loops
/// unroll and the coefficients stay in registers.
__device__ inline void shoot_lines(ThreadIndex thread, LineBatch batch, const RayTile* tiles,
                                   const Star* stars, unsigned* counts) {
  GLOBAL_MEM const RayTile* tile = tiles + batch.first_tile + thread.y;
  if (tile->terms <= 7) {
    shoot_line(7, batch, tile, thread.x, stars, counts);
  } else {
    shoot_line(USUAL_TAYLOR_TERMS, batch, tile, thread.x, stars, counts);
  }
}

/// For the few tiles with more terms. As a branch of shoot_lines, their registers would cut the occupancy of
/// every launch by a quarter.
__device__ inline void shoot_long_lines(ThreadIndex thread, LineBatch batch, const RayTile* tiles,
                                        const Star* stars, unsigned* counts) {
  shoot_line(MAX_TAYLOR_TERMS, batch, tiles + batch.first_tile + thread.y, thread.x, stars, counts);
}

/// One ray that is checked against a sum in double. The host fills in the first four members, and trace_lines
/// the rest.
typedef struct {
  int tile, side;
  int line, index_in_line;
  int exists;
  float s, t;
  MapPosition landed;
} TileRay;

__device__ inline void trace_lines(ThreadIndex thread, const RayTile* tiles, const Star* stars,
                                   TileRay* rays) {
  TileRay ray = rays[thread.x];
  GLOBAL_MEM const RayTile* tile = tiles + ray.tile;
  const LineBatch all_rays = {ray.side, 0, 0, 0, 0};
  const RayLine line = make_line(MAX_TAYLOR_TERMS, all_rays, tile, ray.line);
  const MapPositions landed =
      trace_packet(MAX_TAYLOR_TERMS, &line, ray.index_in_line, stars + tile->first_star, tile->stars);
  ray.exists = ray.index_in_line < line.rays;
  ray.s = line.s;
  ray.t = line.t + (float)ray.index_in_line * line.dt;
  ray.landed.x = landed.x[0];
  ray.landed.y = landed.y[0];
  rays[thread.x] = ray;
}
