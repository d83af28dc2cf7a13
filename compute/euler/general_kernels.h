// The 2D stage with all that gas_stage leaves out: higher orders, HLLC, gravity and obstacles.
#pragma once

#include "compute/euler/line_kernels.h"

typedef struct {
  Stage stage;
  int hllc;
  float height_of_cell;  ///< Gravity times dy.
  int bottom, top;       ///< Those boundaries' kinds.
} Recipe;

PORTABLE Site site_along_x(Grid grid, Gas gas, GLOBAL const float* state, GLOBAL const float* solids,
                           Index i) {
  const Cell cell = gas_cell(gas, load(grid, state, i));
  const Site site = {cell.amount, cell.u, cell.v, 0.0F, cell.head, 0.0F, solids[i]};
  return site;
}

PORTABLE Site site_along_y(Grid grid, Gas gas, Recipe recipe, GLOBAL const float* state,
                           GLOBAL const float* solids, Item item, int up) {
  const Index i = cell_index(grid, item.x, item.y + up);
  const Cell cell = gas_cell(gas, load(grid, state, i));
  const float height =
      recipe.height_of_cell * cells_above(item.y, item.y + up, grid.rows, recipe.bottom, recipe.top);
  const Site site = {cell.amount, cell.v, cell.u, 0.0F, cell.head, height, solids[i]};
  return site;
}

PORTABLE void general_stage(int reconstruction, Item item, Grid grid, Gas gas, Recipe recipe, Step step,
                            GLOBAL const float* solids, GLOBAL const float* first, GLOBAL const float* from,
                            GLOBAL float* to, GLOBAL unsigned* rates) {
  const Index i = cell_index(grid, item.x, item.y);
#define X(offset) site_along_x(grid, gas, from, solids, i + (offset))
#define Y(offset) site_along_y(grid, gas, recipe, from, solids, item, offset)
  const Line row = {X(-3), X(-2), X(-1), X(0), X(1), X(2), X(3)};
  const Line column = {Y(-3), Y(-2), Y(-1), Y(0), Y(1), Y(2), Y(3)};
#undef X
#undef Y
  const Method across = {recipe.stage.theta, recipe.hllc, step.least_speed_x};
  const Method up = {recipe.stage.theta, recipe.hllc, step.least_speed_y};
  const Transport x = outflow_of(reconstruction, gas, across, 0.0F, row);
  const Transport y = outflow_of(reconstruction, gas, up, 0.5F * recipe.height_of_cell, column);

  const Conserved start = load(grid, first, i);
  const Conserved q = load(grid, from, i);
  const Conserved earlier = load(grid, to, i);
  const float kx = step.dt_over_dx;
  const float ky = step.dt_over_dy;
  const int frozen = step.failed | (solids[i] > 0.0F);
  const Conserved next = {
      mixed_stage(recipe.stage, frozen, start.amount, q.amount, kx * x.mass + ky * y.mass, earlier.amount),
      mixed_stage(recipe.stage, frozen, start.momentum_x, q.momentum_x, kx * x.normal + ky * y.second,
                  earlier.momentum_x),
      mixed_stage(recipe.stage, frozen, start.momentum_y, q.momentum_y, kx * x.second + ky * y.normal,
                  earlier.momentum_y),
      mixed_stage(recipe.stage, frozen, start.potential, q.potential, kx * x.energy + ky * y.energy,
                  earlier.potential)};
  const Conserved settled = gas_settled(next);
  store(grid, to, i, settled);
  rates[field_index(grid, item)] = gas_rate(grid, gas, settled);
}

KERNEL void minmod_stage(Item item, Grid grid, Gas gas, Recipe recipe, GLOBAL const Clock* clock,
                         GLOBAL const float* solids, GLOBAL const float* first, GLOBAL const float* from,
                         GLOBAL float* to, GLOBAL unsigned* rates) {
  general_stage(RECONSTRUCT_MINMOD, item, grid, gas, recipe, clock->step, solids, first, from, to, rates);
}

KERNEL void cweno_stage(Item item, Grid grid, Gas gas, Recipe recipe, GLOBAL const Clock* clock,
                        GLOBAL const float* solids, GLOBAL const float* first, GLOBAL const float* from,
                        GLOBAL float* to, GLOBAL unsigned* rates) {
  general_stage(RECONSTRUCT_CWENO, item, grid, gas, recipe, clock->step, solids, first, from, to, rates);
}

KERNEL void weno5_stage(Item item, Grid grid, Gas gas, Recipe recipe, GLOBAL const Clock* clock,
                        GLOBAL const float* solids, GLOBAL const float* first, GLOBAL const float* from,
                        GLOBAL float* to, GLOBAL unsigned* rates) {
  general_stage(RECONSTRUCT_WENO5, item, grid, gas, recipe, clock->step, solids, first, from, to, rates);
}
