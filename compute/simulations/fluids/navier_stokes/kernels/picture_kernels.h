// The flow's fields at the centres of the cells, and the picture of its dye.
#pragma once

#include "compute/simulations/fluids/navier_stokes/kernels/dye_kernels.h"

enum {
  FLOW_U,
  FLOW_V,
  FLOW_SPEED,
  FLOW_VORTICITY,
  FLOW_PRESSURE,
  FLOW_FLUID_PRESSURE,
  FLOW_DIVERGENCE,
  FLOW_ENERGY
};

/// `solid` is 1 within an obstacle, on a lattice of half cells. It is a single 0 if there are no obstacles,
/// and `lattice_pitch` is then 0.
__device__ inline float solid_at(GLOBAL_MEM const float* solid, int lattice_pitch, int half_x, int half_y) {
  return solid[lattice_pitch > 0 ? (Index)half_y * lattice_pitch + half_x : 0];
}

/// In an obstacle the velocity is zero, and the fields that are only looked at have no value.
__device__ inline void flow_field(ThreadIndex thread, Grid grid, int which, float scale, float offset,
                                  int lattice_pitch, const float* solid, const float* velocity,
                                  const float* pressure, float* values) {
  const Index i = cell_index(grid, thread.x, thread.y);
  GLOBAL_MEM const float* u = velocity + i;
  GLOBAL_MEM const float* v = u + grid.plane_size;
  const Index up = grid.pitch;
  const float mean_u = 0.5F * (u[0] + u[1]);
  const float mean_v = 0.5F * (v[0] + v[up]);
  const int is_solid = solid_at(solid, lattice_pitch, 2 * thread.x + 1, 2 * thread.y + 1) > 0.0F;
  float value = which == FLOW_U ? mean_u : mean_v;
  if (which == FLOW_SPEED) value = sqrtf(mean_u * mean_u + mean_v * mean_v);
  if (which == FLOW_VORTICITY) {
    value = 0.25F * ((v[1] + v[up + 1] - v[-1] - v[up - 1]) * grid.inverse_dx -
                     (u[up] + u[up + 1] - u[-up] - u[1 - up]) * grid.inverse_dy);
  }
  if (which == FLOW_PRESSURE) value = pressure[i] - offset;
  if (which == FLOW_FLUID_PRESSURE) value = is_solid ? 0.0F : pressure[i];
  if (which == FLOW_DIVERGENCE) value = divergence_at(grid, velocity, i);
  // Averaging the velocity before squaring it would lose the energy of the smallest eddies.
  if (which == FLOW_ENERGY) value = 0.25F * (u[0] * u[0] + u[1] * u[1] + v[0] * v[0] + v[up] * v[up]);
  const int is_hidden = which >= FLOW_SPEED && which <= FLOW_PRESSURE && is_solid;
  values[field_index(grid, thread)] = is_hidden ? not_a_number() : scale * value;
}

__device__ inline void sample_flow(ThreadIndex thread, Grid grid, int across, int up, const float* velocity,
                                   float* pairs) {
  GLOBAL_MEM const float* u =
      velocity + cell_index(grid, (int)((Index)(2 * thread.x + 1) * grid.columns / (2 * across)),
                            (int)((Index)(2 * thread.y + 1) * grid.rows / (2 * up)));
  GLOBAL_MEM const float* v = u + grid.plane_size;
  pairs[2 * (thread.y * across + thread.x)] = u[0] + u[1];
  pairs[2 * (thread.y * across + thread.x) + 1] = v[0] + v[grid.pitch];
}

/// Writes u up the middle of the grid if `axis` is 0, and v across the middle if it is 1.
__device__ inline void centre_line(ThreadIndex thread, Grid grid, int axis, const float* velocity,
                                   float* line) {
  GLOBAL_MEM const float* q = velocity + axis * grid.plane_size;
  const int count = axis == 0 ? grid.columns : grid.rows;
  const Index first =
      axis == 0 ? cell_index(grid, count / 2, thread.x) : cell_index(grid, thread.x, count / 2);
  line[thread.x] = 0.5F * (q[first] + q[first + count % 2 * (axis == 0 ? 1 : (Index)grid.pitch)]);
}

__device__ inline void dye_amounts(ThreadIndex thread, Grid fine, const float* dye, float* values) {
  values[field_index(fine, thread)] = dye[cell_index(fine, thread.x, thread.y)];
}

/// One colour of the light that dye gives off, from 0 to 1. `tint` is the hue's part along that colour.
__device__ inline float glow_of(float amount, float tint, float lighting, float background) {
  const float share = max_of(0.56F * amount + 0.44F * tint, 0.0F);
  const float light = lighting * (3.2F * share * share / (amount + 0.02F));
  return background + (1.0F - background) * min_of(1.25F * light / (0.8F + light), 1.0F);
}

/// Glowing ink on a dark ground, lit from the upper left as if thick ink stood higher. Row 0 is the top one.
__device__ inline void paint_ink(ThreadIndex thread, Grid fine, float exposure, const float* dye,
                                 unsigned* pixels) {
  GLOBAL_MEM const float* cell = dye + cell_index(fine, thread.x, fine.rows - 1 - thread.y);
  const float amount = exposure * max_of(cell[0], 0.0F);
  const float a = exposure * cell[fine.plane_size];
  const float b = exposure * cell[2 * fine.plane_size];
  const float facing = 1.5F * exposure * (cell[1] - cell[-1] + cell[-fine.pitch] - cell[fine.pitch]);
  const float lighting = 1.0F + 0.7F * facing / sqrtf(1.0F + facing * facing);
  const int red = (int)(255.0F * glow_of(amount, a, lighting, 0.02F));
  const int green = (int)(255.0F * glow_of(amount, 0.866F * b - 0.5F * a, lighting, 0.03F));
  const int blue = (int)(255.0F * glow_of(amount, -0.866F * b - 0.5F * a, lighting, 0.06F));
  pixels[field_index(fine, thread)] = 0xFF000000U | (unsigned)(blue << 16 | green << 8 | red);
}

/// Paints the obstacles over the ink, in a box from (first_x, first_y). Averaging the lattice over a cell
/// softens their edges.
__device__ inline void paint_obstacles(ThreadIndex thread, Grid fine, int refinement, int first_x,
                                       int first_y, int lattice_pitch, const float* solid, unsigned* pixels) {
  const int column = first_x + thread.x;
  const int row = first_y + thread.y;
  const float x = 2.0F * ((float)column + 0.5F) / (float)refinement;
  const float y = 2.0F * ((float)row + 0.5F) / (float)refinement;
  const int lattice_rows = 2 * fine.rows / refinement + 1;
  float cover = 0.0F;
  for (int j = (int)y - 1; j <= (int)y + 2; ++j) {
    for (int i = (int)x - 1; i <= (int)x + 2; ++i) {
      cover += max_of(2.0F - fabsf((float)i - x), 0.0F) * max_of(2.0F - fabsf((float)j - y), 0.0F) *
               solid_at(solid, lattice_pitch, clamp_index(i, lattice_pitch), clamp_index(j, lattice_rows));
    }
  }
  const float opacity = min_of(max_of(0.5F + (cover / 16.0F - 0.5F) * (float)refinement, 0.0F), 1.0F);
  GLOBAL_MEM unsigned* pixel = pixels + (Index)(fine.rows - 1 - row) * fine.columns + column;
  unsigned painted = 0xFF000000U;
  for (int shift = 0; shift < 24; shift += 8) {
    const float ink = (float)(*pixel >> shift & 255U);
    painted |= (unsigned)(ink + opacity * (200.0F + (float)shift - ink)) << shift;
  }
  *pixel = painted;
}

__device__ inline void copy_pressure(ThreadIndex thread, Grid grid, GridLevel level, float sign,
                                     const float* pressure, float* vector) {
  vector[level_index(level, 0, thread.x, thread.y)] = sign * pressure[cell_index(grid, thread.x, thread.y)];
}

/// The residual is minus the matrix times the error, so this dot product is the square of the error's
/// gradient.
__device__ inline void record_race_error(ThreadIndex thread, int iteration, const Partial* error_dot_residual,
                                         float* history) {
  (void)thread;
  history[iteration] = sqrtf(fabsf(total_of(error_dot_residual).sum));
}

__device__ inline void race_field(ThreadIndex thread, Grid grid, GridLevel level, float scale, float offset,
                                  const float* weights, const float* pressure, const float* error,
                                  float* values) {
  const float found =
      pressure[cell_index(grid, thread.x, thread.y)] + error[level_index(level, 0, thread.x, thread.y)];
  const int is_unknown = matrix_row(level, weights, thread.x, thread.y).diagonal > 0.0F;
  values[field_index(grid, thread)] = is_unknown ? scale * (found - offset) : not_a_number();
}
