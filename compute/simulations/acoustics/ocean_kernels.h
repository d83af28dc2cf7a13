// The ocean as a kernel sees it: tables of cubics for the sound speed and the sea bed, and how the bed
// reflects. Lengths are in metres, r is the range, and z is the depth.
#pragma once

#include "compute/device/portable.h"

/// a + b u + c u² + d u³, where u runs from 0 to 1 across one cell of a table.
typedef struct {
  float a, b, c, d;
} CubicCell;

typedef struct {
  int rows, columns;  ///< The sound speed's table has `columns` profiles, each of `rows` cells.
  float rows_per_metre, columns_per_metre;
  int bed_cells;
  float bed_cells_per_metre;
  float steepest_bed;  ///< The largest slope of the bed.
} OceanGrid;

typedef struct {
  float c, dc_dr, dc_dz;
} SoundSpeed;

typedef struct {
  float depth, slope, curvature;
} SeaBed;

/// A fluid beneath the water. A density of 0 stands for a bed that reflects `fixed_reflection` at every
/// angle.
typedef struct {
  float speed, density, loss_tangent, fixed_reflection;
} Sediment;

typedef struct {
  float re, im;
} Phasor;

__device__ inline Phasor phasor_product(Phasor p, Phasor q) {
  const Phasor product = {p.re * q.re - p.im * q.im, p.re * q.im + p.im * q.re};
  return product;
}
__device__ inline float phasor_power(Phasor p) { return p.re * p.re + p.im * p.im; }

__device__ inline float cubic_value(CubicCell p, float u) { return p.a + u * (p.b + u * (p.c + u * p.d)); }
__device__ inline float cubic_slope(CubicCell p, float u) { return p.b + u * (2.0F * p.c + 3.0F * u * p.d); }

/// The cell that holds a position, which is measured in cells. Beyond the table, it is the nearest cell.
__device__ inline int table_cell(float position, int cells) {
  return (int)min_of(max_of(position, 0.0F), (float)(cells - 1));
}

/// Cubic in depth, so that rays bend smoothly, and linear in range.
__device__ inline SoundSpeed sound_speed_at(OceanGrid grid, GLOBAL_MEM const CubicCell* speeds, float r,
                                            float z) {
  const int row = table_cell(z * grid.rows_per_metre, grid.rows);
  const float u = min_of(max_of(z * grid.rows_per_metre - (float)row, -1.0F), 2.0F);
  if (grid.columns == 1) {
    const SoundSpeed layered = {cubic_value(speeds[row], u), 0.0F,
                                cubic_slope(speeds[row], u) * grid.rows_per_metre};
    return layered;
  }
  const int column = table_cell(r * grid.columns_per_metre, grid.columns - 1);
  const float v = r * grid.columns_per_metre - (float)column;
  const CubicCell left = speeds[column * grid.rows + row];
  const CubicCell right = speeds[(column + 1) * grid.rows + row];
  const CubicCell change = {right.a - left.a, right.b - left.b, right.c - left.c, right.d - left.d};
  const SoundSpeed speed = {cubic_value(left, u) + v * cubic_value(change, u),
                            cubic_value(change, u) * grid.columns_per_metre,
                            (cubic_slope(left, u) + v * cubic_slope(change, u)) * grid.rows_per_metre};
  return speed;
}

__device__ inline SeaBed sea_bed_at(OceanGrid grid, GLOBAL_MEM const CubicCell* depths, float r) {
  const float scale = grid.bed_cells_per_metre;
  const int cell = table_cell(r * scale, grid.bed_cells);
  const float u = r * scale - (float)cell;
  const CubicCell p = depths[cell];
  const SeaBed bed = {cubic_value(p, u), cubic_slope(p, u) * scale,
                      (2.0F * p.c + 6.0F * u * p.d) * scale * scale};
  return bed;
}

/// Rayleigh's reflection coefficient, for a wave in water of speed c that meets the bed at a grazing angle.
__device__ inline Phasor rayleigh_reflection(Sediment sediment, float c, float sin_grazing) {
  if (sediment.density == 0.0F) {
    const Phasor fixed = {sediment.fixed_reflection, 0.0F};
    return fixed;
  }
  // Snell's law gives the square of the bed's vertical wavenumber, in units of the water's wavenumber.
  const float n2 = c * c / (sediment.speed * sediment.speed);
  const float loss = sediment.loss_tangent;
  const Phasor square = {n2 * (1.0F - loss * loss) - 1.0F + sin_grazing * sin_grazing, 2.0F * n2 * loss};
  const float size = sqrtf(phasor_power(square));
  const Phasor below = {sqrtf(max_of(0.5F * (size + square.re), 0.0F)),
                        sqrtf(max_of(0.5F * (size - square.re), 0.0F))};
  const float above = sediment.density * sin_grazing;
  const Phasor sum = {above + below.re, below.im};
  const float scale = 1.0F / max_of(phasor_power(sum), 1e-20F);
  const Phasor ratio = {(above * above - phasor_power(below)) * scale, -2.0F * above * below.im * scale};
  return ratio;
}

/// Draws the sound speed, for a picture whose pixels are `width` by `height` metres.
__device__ inline void sound_speed_map(ThreadIndex thread, OceanGrid grid, const CubicCell* speeds,
                                       const CubicCell* depths, int columns, float width, float height,
                                       float* map) {
  const float r = ((float)thread.x + 0.5F) * width;
  const float z = ((float)thread.y + 0.5F) * height;
  map[(Index)thread.y * columns + thread.x] =
      z > sea_bed_at(grid, depths, r).depth ? not_a_number() : sound_speed_at(grid, speeds, r, z).c;
}
