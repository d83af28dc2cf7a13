// What goes into the gas and what is read out of it: blasts and fields.
#pragma once

#include "compute/euler/gas_kernels.h"

/// Multiplies the pressure at the patch's centre by 1 + `strength`.
KERNEL void heat_gas(Item item, Grid grid, Gas gas, Patch patch, float strength, GLOBAL float* state) {
  const Index i = cell_index(grid, item.x, item.y);
  Conserved q = load(grid, state, i);
  q.potential += strength * patch_weight(patch, item.x, item.y) * gas.heat_capacity * gas_cell(gas, q).head;
  store(grid, state, i, q);
}

/// In the order of the simulation's list of fields.
enum { GAS_DENSITY, GAS_PRESSURE, GAS_MACH, GAS_VORTICITY, GAS_SCHLIEREN, GAS_U, GAS_V, GAS_ENERGY };

KERNEL void gas_field(Item item, Grid grid, Gas gas, int field, GLOBAL const float* state,
                      GLOBAL float* values) {
  const Conserved q = load(grid, state, cell_index(grid, item.x, item.y));
  const Cell cell = gas_cell(gas, q);
  float value = cell.amount;
  if (field == GAS_PRESSURE) value = cell.head;
  if (field == GAS_MACH) value = sqrtf(cell.u * cell.u + cell.v * cell.v) / sound_speed(gas, cell);
  if (field == GAS_U) value = cell.u;
  if (field == GAS_V) value = cell.v;
  if (field == GAS_ENERGY) value = q.potential;
  values[field_index(grid, item)] = value;
}

/// Vorticity ∂v/∂x − ∂u/∂y, or schlieren |∇ρ|, by central differences; one-sided at the edges.
KERNEL void gas_gradient_field(Item item, Grid grid, Gas gas, int field, GLOBAL const float* state,
                               GLOBAL float* values) {
  const int x = item.x;
  const int y = item.y;
  const int left = clamp_index(x - 1, grid.columns);
  const int right = clamp_index(x + 1, grid.columns);
  const int down = clamp_index(y - 1, grid.rows);
  const int up = clamp_index(y + 1, grid.rows);
  const Cell west = gas_cell(gas, load(grid, state, cell_index(grid, left, y)));
  const Cell east = gas_cell(gas, load(grid, state, cell_index(grid, right, y)));
  const Cell south = gas_cell(gas, load(grid, state, cell_index(grid, x, down)));
  const Cell north = gas_cell(gas, load(grid, state, cell_index(grid, x, up)));
  const float per_x = (right - left == 2 ? 0.5F : 1.0F) * grid.inverse_dx;
  const float per_y = (up - down == 2 ? 0.5F : 1.0F) * grid.inverse_dy;
  const float along_x = (east.amount - west.amount) * per_x;
  const float along_y = (north.amount - south.amount) * per_y;
  values[field_index(grid, item)] = field == GAS_VORTICITY
                                        ? (east.v - west.v) * per_x - (north.u - south.u) * per_y
                                        : sqrtf(along_x * along_x + along_y * along_y);
}
