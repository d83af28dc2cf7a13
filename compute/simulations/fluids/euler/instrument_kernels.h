// What goes into the gas and what is read out of it: blasts, obstacles and fields.
#pragma once

#include "compute/simulations/fluids/euler/gas_kernels.h"

/// Multiplies the pressure at the patch's centre by 1 + `strength`.
__device__ inline void heat_gas(ThreadIndex thread, Grid grid, Gas gas, Patch patch, float strength,
                                float* state) {
  const Index i = cell_index(grid, thread.x, thread.y);
  Conserved q = load(grid, state, i);
  q.potential += strength * patch_weight(patch, thread.x, thread.y) * gas.heat_capacity *
                 gas_cell(gas, unmarked(q)).head;
  store(grid, state, i, q);
}

/// Makes an obstacle, or takes it away.
__device__ inline void draw_obstacle(ThreadIndex thread, Grid grid, Gas gas, Patch patch, int solid,
                                     float* state) {
  if (patch_weight(patch, thread.x, thread.y) < 0.2F) return;
  const Index i = cell_index(grid, thread.x, thread.y);
  const Conserved q = unmarked(load(grid, state, i));
  const Conserved still = {q.amount, SOLID_MARK, 0.0F, gas.heat_capacity * gas_cell(gas, q).head};
  store(grid, state, i, either(solid, still, q));
}

/// In the order of the simulation's list of fields. The last two are zero in an obstacle, to be summed.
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
  return is_solid_mark(load(grid, state, cell_index(grid, x, y)).momentum_x);
}

__device__ inline void gas_field(ThreadIndex thread, Grid grid, Gas gas, int field, const float* state,
                                 float* values) {
  const Conserved q = load(grid, state, cell_index(grid, thread.x, thread.y));
  const Cell cell = gas_cell(gas, q);
  float value = cell.amount;
  if (field == GAS_PRESSURE) value = cell.head;
  if (field == GAS_MACH) value = sqrtf(cell.u * cell.u + cell.v * cell.v) / sound_speed(gas, cell);
  if (field == GAS_U) value = cell.u;
  if (field == GAS_V) value = cell.v;
  if (field == GAS_ENERGY) value = q.potential;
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
  const Cell west = gas_cell(gas, load(grid, state, cell_index(grid, left, y)));
  const Cell east = gas_cell(gas, load(grid, state, cell_index(grid, right, y)));
  const Cell south = gas_cell(gas, load(grid, state, cell_index(grid, x, down)));
  const Cell north = gas_cell(gas, load(grid, state, cell_index(grid, x, up)));
  const float per_x = (right - left == 2 ? 0.5F : 1.0F) * grid.inverse_dx;
  const float per_y = (up - down == 2 ? 0.5F : 1.0F) * grid.inverse_dy;
  const float along_x = (east.amount - west.amount) * per_x;
  const float along_y = (north.amount - south.amount) * per_y;
  const float value = field == GAS_VORTICITY ? (east.v - west.v) * per_x - (north.u - south.u) * per_y
                                             : sqrtf(along_x * along_x + along_y * along_y);
  values[field_index(grid, thread)] = is_solid(grid, state, x, y) ? not_a_number() : value;
}

__device__ inline void scale_values(ThreadIndex thread, int columns, float factor, float* values) {
  values[(Index)thread.y * columns + thread.x] *= factor;
}
