// Inverse ray shooting, and its direct method. In Einstein radii, a ray through x in the lens plane reaches
// the source plane at
//   y = ((1 − κₛ + γ)x₁, (1 − κₛ − γ)x₂) − α(x),   α(x) = Σ mᵢ(x − xᵢ)/|x − xᵢ|²,
// where κₛ is the convergence of smooth matter, γ the shear, and α the stars' deflection. A pixel's
// magnification is the number of rays that land in it, over the number that would without the lens.
#pragma once

#include "compute/device/random_kernels.h"

/// A star, divided by its mass in advance for deflect. It is padded so that one instruction loads it.
typedef struct {
  float x_over_mass, y_over_mass, inverse_mass, unused;
} Star;

/// Every method shoots the same rays: one in each cell of a square lattice. A plain lattice would alias with
/// the pixels and stripe the map. So the rays lie on lines that are skewed by SKEW/64, and each line's rays
/// are shifted along it by a multiple of the golden ratio.
enum { SKEW = 15 };

/// The shift, in cells. It has only eight bits, so a ray's position is exact however the line is cut into
/// tiles.
__device__ inline float shift_of_line(unsigned line) {
  return (float)(int)((line * 0x9E3779B9U) >> 24) * (1.0F / 256);
}

/// The shooting rectangle is a lattice of square cells, with one ray in each. Cells form square tiles, and a
/// pass shoots one ray of every tile. So each pass is a coarse map by itself.
typedef struct {
  float spacing;            ///< The side of a cell.
  int columns, rows;        ///< The lattice is centred on the origin, and both of these are even.
  int tiles_across, tiles;  ///< The last tiles may stick out of the lattice.
  int tile_bits;            ///< A tile is 2^tile_bits cells a side.
  float a11, a22;           ///< The Jacobian matrix without the stars: 1 − κₛ + γ and 1 − κₛ − γ.
  int pixels;
  float pixels_per_unit;
  float left, bottom;  ///< The map's corner in the source plane.
} RayLattice;

typedef struct {
  float x, y;
  int exists;
  float alpha_x, alpha_y;  ///< The stars' deflection, summed so far.
} Ray;

__device__ inline Ray make_ray(RayLattice lattice, int tile, int pass) {
  // Each pair of the pass's bits picks a quadrant of what is left, so that successive passes lie far apart.
  // Scrambling the bits for each tile turns the moiré of an early map into an even grain.
  const unsigned pass_bits = (unsigned)pass ^ scramble((unsigned)tile);
  int column = tile % lattice.tiles_across;
  int row = tile / lattice.tiles_across;
  for (int level = 0; level < lattice.tile_bits; ++level) {
    const int quadrant = (int)(pass_bits >> (2 * level)) & 3;
    column = 2 * column + (quadrant & 1);
    row = 2 * row + ((quadrant & 1) ^ (quadrant >> 1));
  }
  const float shift_y = shift_of_line((unsigned)(column - SKEW * row / 64));
  const float shift_x = ((float)(SKEW * row % 64) + (float)SKEW * shift_y) * (1.0F / 64);
  const int from_centre_x = column - lattice.columns / 2;
  const int from_centre_y = row - lattice.rows / 2;
  const Ray ray = {((float)from_centre_x + shift_x) * lattice.spacing,
                   ((float)from_centre_y + shift_y) * lattice.spacing,
                   column < lattice.columns && row < lattice.rows, 0.0F, 0.0F};
  return ray;
}

/// The innermost loop: adds one star's deflection. With d = (x − xᵢ)/m, that is d/|d|², so the mass costs no
/// instruction: six multiply-adds and a reciprocal. The 1e-30 keeps a ray that hits a star finite.
__device__ inline Ray deflect(Ray ray, Star star) {
  const float dx = ray.x * star.inverse_mass - star.x_over_mass;
  const float dy = ray.y * star.inverse_mass - star.y_over_mass;
  const float inverse_d2 = 1.0F / (dx * dx + (dy * dy + 1e-30F));
  ray.alpha_x += dx * inverse_d2;
  ray.alpha_y += dy * inverse_d2;
  return ray;
}

/// Where a ray lands in the source plane, in pixels from the map's lower left corner.
typedef struct {
  float x, y;
} MapPosition;

__device__ inline MapPosition lens_equation(RayLattice lattice, Ray ray) {
  const MapPosition landed = {(lattice.a11 * ray.x - ray.alpha_x - lattice.left) * lattice.pixels_per_unit,
                              (lattice.a22 * ray.y - ray.alpha_y - lattice.bottom) * lattice.pixels_per_unit};
  return landed;
}

#define NO_PIXEL ((unsigned)-1)

/// The distance between rows of counts. If it were a large power of two, a whole column would fall in one set
/// of the cache.
__device__ inline int pitch_of_counts(int pixels) { return pixels % 128 == 0 ? pixels + 16 : pixels; }

/// Rounds down, which is one instruction on a GPU. A position below 0 or above 65535 may give any number
/// above 65535.
__device__ inline unsigned floor_to_pixel(float position) {
#if defined(__CUDA_ARCH__)
  return (unsigned)__float2int_rd(position);
#elif defined(__OPENCL_C_VERSION__)
  return (unsigned)convert_int_sat_rtn(position);
#else
  return (unsigned)(int)(position >= 0.0F ? min_of(position, 1e5F) : 1e5F);
#endif
}

__device__ inline unsigned pixel_at(MapPosition at, int pixels) {
  const unsigned x = floor_to_pixel(at.x);
  const unsigned y = floor_to_pixel(at.y);
  const unsigned side = pixels;
  return (x > y ? x : y) < side ? y * (unsigned)pitch_of_counts(pixels) + x : NO_PIXEL;
}

/// Counts are integers, so the order in which rays land cannot change the map.
__device__ inline void count_ray(RayLattice lattice, Ray ray, GLOBAL_MEM unsigned* counts) {
  const unsigned pixel = pixel_at(lens_equation(lattice, ray), lattice.pixels);
  if (ray.exists && pixel != NO_PIXEL) atomicAdd(counts + pixel, 1U);
}

/// The stars that one launch sums. Millions in one loop would outlast a display's watchdog, so they are split
/// among launches, and each ray's α waits in global memory in between.
typedef struct {
  int first, end;
  int is_last;
} StarRange;

__device__ inline Index alpha_index(RayLattice lattice, ThreadIndex thread) {
  return 2 * ((Index)thread.y * lattice.tiles + thread.x);
}

/// Makes this thread's ray, with the deflection that earlier launches have summed.
__device__ inline Ray resume_ray(RayLattice lattice, ThreadIndex thread, int first_pass, StarRange range,
                                 GLOBAL_MEM const float* alphas) {
  Ray ray = make_ray(lattice, thread.x, first_pass + thread.y);
  if (range.first > 0 && ray.exists) {
    ray.alpha_x = alphas[alpha_index(lattice, thread)];
    ray.alpha_y = alphas[alpha_index(lattice, thread) + 1];
  }
  return ray;
}

__device__ inline void count_or_suspend_ray(RayLattice lattice, ThreadIndex thread, StarRange range, Ray ray,
                                            GLOBAL_MEM float* alphas, GLOBAL_MEM unsigned* counts) {
  if (range.is_last) {
    count_ray(lattice, ray, counts);
  } else if (ray.exists) {
    alphas[alpha_index(lattice, thread)] = ray.alpha_x;
    alphas[alpha_index(lattice, thread) + 1] = ray.alpha_y;
  }
}

/// The direct method: one thread for each ray, which sums every star. The grid has tiles along x and passes
/// along y.
__device__ inline void shoot_rays(ThreadIndex thread, RayLattice lattice, int first_pass, StarRange range,
                                  const Star* stars, float* alphas, unsigned* counts) {
  Ray ray = resume_ray(lattice, thread, first_pass, range, alphas);
  for (int i = range.first; i < range.end; ++i) ray = deflect(ray, stars[i]);
  count_or_suspend_ray(lattice, thread, range, ray, alphas, counts);
}

/// Keeps some rays of the first pass with their deflections, to be checked against a sum in double.
__device__ inline void trace_rays(ThreadIndex thread, RayLattice lattice, int stride, StarRange range,
                                  const Star* stars, Ray* rays) {
  Ray ray = range.first > 0 ? rays[thread.x] : make_ray(lattice, thread.x * stride, 0);
  for (int i = range.first; i < range.end; ++i) ray = deflect(ray, stars[i]);
  rays[thread.x] = ray;
}
