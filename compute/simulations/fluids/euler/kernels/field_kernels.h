// The kernels behind the 2D gas's mouse tools, and those that turn its state into fields.
#pragma once

#include "compute/simulations/fluids/euler/kernels/gas_kernels.h"

/// Multiplies the pressure at the centre of the footprint by 1 + `strength`.
__device__ inline void heat_gas(ThreadIndex thread, Grid grid, Gas gas, Footprint footprint, float strength,
                                float* state) {
  const Index i = cell_index(grid, thread.x, thread.y);
  Conserved q = load(grid, state, i);
  q.E += strength * footprint_weight(footprint, thread.x, thread.y) * gas.inverse_gamma_minus_1 *
         to_primitive(gas, without_solid_mark(q)).p;
  store(grid, state, i, q);
}

/// Makes an obstacle, or takes it away.
__device__ inline void draw_obstacle(ThreadIndex thread, Grid grid, Gas gas, Footprint footprint, int solid,
                                     float* state) {
  if (footprint_weight(footprint, thread.x, thread.y) < 0.2F) return;
  const Index i = cell_index(grid, thread.x, thread.y);
  const Conserved q = without_solid_mark(load(grid, state, i));
  const Conserved still = {q.rho, SOLID_MARK, 0.0F, gas.inverse_gamma_minus_1 * to_primitive(gas, q).p};
  store(grid, state, i, select_state(solid, still, q));
}

/// These are in the order of the simulation's list of fields. The last two are only summed, and are zero in
/// an obstacle.
enum {
  GAS_DENSITY,
  GAS_PRESSURE,
  GAS_MACH,
  GAS_VORTICITY,
  GAS_SCHLIEREN,
  GAS_U,
  GAS_V,
  GAS_MASS,
  GAS_ENERGY
};

__device__ inline int is_solid(Grid grid, GLOBAL_MEM const float* state, int x, int y) {
  return is_solid_mark(load(grid, state, cell_index(grid, x, y)).rho_u);
}

__device__ inline void gas_field(ThreadIndex thread, Grid grid, Gas gas, int field, const float* state,
                                 float* values) {
  const Conserved q = load(grid, state, cell_index(grid, thread.x, thread.y));
  const Primitive cell = to_primitive(gas, q);
  float value = cell.rho;
  if (field == GAS_PRESSURE) value = cell.p;
  if (field == GAS_MACH) value = sqrtf(cell.u * cell.u + cell.v * cell.v) / sound_speed(gas, cell);
  if (field == GAS_U) value = cell.u;
  if (field == GAS_V) value = cell.v;
  if (field == GAS_ENERGY) value = q.E;
  if (is_solid(grid, state, thread.x, thread.y)) value = field >= GAS_MASS ? 0.0F : not_a_number();
  values[field_index(grid, thread)] = value;
}

/// Vorticity ∂v/∂x − ∂u/∂y, or schlieren |∇ρ|, by central differences; one-sided at an edge or an obstacle.
__device__ inline void gas_gradient_field(ThreadIndex thread, Grid grid, Gas gas, int field,
                                          const float* state, float* values) {
  const int x = thread.x;
  const int y = thread.y;
  const int left = is_solid(grid, state, x - 1, y) ? x : clamp_index(x - 1, grid.columns);
  const int right = is_solid(grid, state, x + 1, y) ? x : clamp_index(x + 1, grid.columns);
  const int down = is_solid(grid, state, x, y - 1) ? y : clamp_index(y - 1, grid.rows);
  const int up = is_solid(grid, state, x, y + 1) ? y : clamp_index(y + 1, grid.rows);
  const Primitive west = to_primitive(gas, load(grid, state, cell_index(grid, left, y)));
  const Primitive east = to_primitive(gas, load(grid, state, cell_index(grid, right, y)));
  const Primitive south = to_primitive(gas, load(grid, state, cell_index(grid, x, down)));
  const Primitive north = to_primitive(gas, load(grid, state, cell_index(grid, x, up)));
  const float inverse_width = (right - left == 2 ? 0.5F : 1.0F) * grid.inverse_dx;
  const float inverse_height = (up - down == 2 ? 0.5F : 1.0F) * grid.inverse_dy;
  const float drho_dx = (east.rho - west.rho) * inverse_width;
  const float drho_dy = (north.rho - south.rho) * inverse_height;
  const float value = field == GAS_VORTICITY
                          ? (east.v - west.v) * inverse_width - (north.u - south.u) * inverse_height
                          : sqrtf(drho_dx * drho_dx + drho_dy * drho_dy);
  values[field_index(grid, thread)] = is_solid(grid, state, x, y) ? not_a_number() : value;
}

__device__ inline void scale_values(ThreadIndex thread, int columns, float factor, float* values) {
  values[(Index)thread.y * columns + thread.x] *= factor;
}
