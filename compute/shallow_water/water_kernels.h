// The shallow-water equations for depth h and discharges hu, hv over a bed B:
//   ∂h/∂t  + ∂(hu)/∂x           + ∂(hv)/∂y           = rain
//   ∂hu/∂t + ∂(hu² + gh²/2)/∂x  + ∂(huv)/∂y          = −gh ∂B/∂x − friction
//   ∂hv/∂t + ∂(huv)/∂x          + ∂(hv² + gh²/2)/∂y  = −gh ∂B/∂y − friction
// In a Cell, `amount` is h and `head` is the surface h + B. In a Conserved, `potential` is B.
#pragma once

#include "compute/finite_volume/scheme_kernels.h"

/// The bed of a cell that the terrain has no data for: a wall that no water climbs.
#define WALL_HEIGHT 1e18F

typedef struct {
  float gravity;
  float friction;   ///< g·n², with Manning's n.
  float dry_depth;  ///< Below this, hu/h is only rounding noise, so the water counts as still.
  float rain;       ///< Depth gained in a unit of time.
  /// Zero. At WALL_HEIGHT / 2, the scheme overlooks every step in the bed but a wall, and is not balanced.
  float least_step;
} Water;

PORTABLE Cell water_cell(Water water, Conserved q) {
  const float inverse_depth = q.amount > water.dry_depth ? 1.0F / q.amount : 0.0F;
  const Cell cell = {q.amount, q.momentum_x * inverse_depth, q.momentum_y * inverse_depth,
                     q.amount + q.potential};
  return cell;
}

PORTABLE float water_wave_speed(Water water, Cell cell) { return sqrtf(water.gravity * cell.amount); }

/// Each side's flux of normal momentum leaves out that side's own gh²/2. water_update puts it back
/// together with the bed's slope, so that on a still lake every term is zero by itself.
typedef struct {
  float mass, normal_left, normal_right, tangential;
} WaterFlux;

PORTABLE WaterFlux water_flux(Water water, Cell left, Cell right, float least_speed) {
  // Hydrostatic reconstruction (Audusse and others, 2004): only water above the higher bed can cross.
  const float fall = left.head - right.head;
  const int overlooked = fabsf(fall) < water.least_step;
  const float h_left = max_of(overlooked ? left.amount : min_of(left.amount, right.amount + fall), 0.0F);
  const float h_right = max_of(overlooked ? right.amount : min_of(right.amount, left.amount - fall), 0.0F);

  const Upwinding weights = central_upwind(left.u, sqrtf(water.gravity * h_left), right.u,
                                           sqrtf(water.gravity * h_right), least_speed);
  const float from_left = weights.carry_left * h_left;
  const float from_right = weights.carry_right * h_right;
  const float carried = from_left * left.u + from_right * right.u;
  const float pressure_rise = 0.5F * water.gravity * (h_right - h_left) * (h_right + h_left);
  const WaterFlux flux = {from_left + from_right, carried + weights.share_right * pressure_rise,
                          carried - weights.share_left * pressure_rise,
                          from_left * left.v + from_right * right.v};
  return flux;
}

/// One forward Euler step.
PORTABLE Conserved water_update(Water water, Conserved q, Step step, WaterFlux west, WaterFlux east,
                                WaterFlux south, WaterFlux north, Cell slopes_x, Cell slopes_y) {
  // Pressure and bed together: gh times the surface's rise across the cell.
  const float weight = 2.0F * water.gravity * q.amount;
  q.amount -= step.dt_over_dx * (east.mass - west.mass) + step.dt_over_dy * (north.mass - south.mass);
  q.momentum_x -= step.dt_over_dx * (east.normal_left - west.normal_right + weight * slopes_x.head) +
                  step.dt_over_dy * (north.tangential - south.tangential);
  q.momentum_y -= step.dt_over_dx * (east.tangential - west.tangential) +
                  step.dt_over_dy * (north.normal_left - south.normal_right + weight * slopes_y.head);
  return q;
}

/// Manning friction, g·n²·|hu|·hu / h^(7/3). Dividing by it, where an explicit step would subtract it,
/// can stop thin water but never reverse it.
PORTABLE Conserved water_slowed(Water water, Conserved q, float dt) {
  const float root = inverse_cube_root(max_of(q.amount, water.dry_depth));
  const float inverse_depth = root * root * root;
  const float speed = sqrtf(q.momentum_x * q.momentum_x + q.momentum_y * q.momentum_y) * inverse_depth;
  const float kept = 1.0F / (1.0F + dt * water.friction * speed * inverse_depth * root);
  q.momentum_x *= kept;
  q.momentum_y *= kept;
  return q;
}

/// A step's rain can be less than the rounding of a deep cell. So the total so far is rounded to a grain that
/// the depth can hold, and the cell gains what that has grown by: nothing on most steps, and a grain on some.
PORTABLE Conserved water_rained_on(Water water, Conserved q, Step step) {
  const float rounder = 4.0F * from_bits(bits_of(q.amount) & 0x7F800000U);
  const float gain = (rounder + water.rain * step.ended) - (rounder + water.rain * step.began);
  q.amount += q.potential < WALL_HEIGHT ? gain : 0.0F;
  return q;
}

/// Clears what rounding leaves on dry land. Raising a clearly negative depth would invent water, so it
/// stays, like a NaN: its wave speed is then NaN, and the run stops.
PORTABLE Conserved water_settled(Water water, Conserved q) {
  q.momentum_x = q.amount > water.dry_depth ? q.momentum_x : 0.0F;
  q.momentum_y = q.amount > water.dry_depth ? q.momentum_y : 0.0F;
  q.amount = q.amount > -1000.0F * water.dry_depth ? max_of(q.amount, 0.0F) : q.amount;
  return q;
}

PORTABLE Faces water_faces(Grid grid, Water water, GLOBAL const float* state, Index i, Index next,
                           float theta) {
  return faces_of(water_cell(water, load(grid, state, i - 2 * next)),
                  water_cell(water, load(grid, state, i - next)), water_cell(water, load(grid, state, i)),
                  water_cell(water, load(grid, state, i + next)),
                  water_cell(water, load(grid, state, i + 2 * next)), theta);
}

PORTABLE unsigned water_rate(Grid grid, Water water, Conserved q) {
  const Cell cell = water_cell(water, q);
  return crossing_rate(grid, cell, water_wave_speed(water, cell));
}

/// One Runge–Kutta stage, an item to a cell.
KERNEL void water_stage(Item item, Grid grid, Water water, Stage stage, GLOBAL const Clock* clock,
                        GLOBAL const float* from, GLOBAL float* to) {
  const Index i = cell_index(grid, item.x, item.y);
  const Step step = clock->step;
  const Faces x = water_faces(grid, water, from, i, 1, stage.theta);
  const Faces y = water_faces(grid, water, from, i, grid.pitch, stage.theta);
  const WaterFlux west = water_flux(water, x.low_outside, x.low_inside, step.least_speed_x);
  const WaterFlux east = water_flux(water, x.high_inside, x.high_outside, step.least_speed_x);
  const WaterFlux south = water_flux(water, turned(y.low_outside), turned(y.low_inside), step.least_speed_y);
  const WaterFlux north =
      water_flux(water, turned(y.high_inside), turned(y.high_outside), step.least_speed_y);

  Conserved q = water_update(water, load(grid, from, i), step, west, east, south, north, x.slopes, y.slopes);
  q = water_slowed(water, water_rained_on(water, q, step), step.dt);
  q = water_settled(water, stage_result(stage, step, q, load(grid, to, i)));
  store_flow(grid, to, i, q);
}

KERNEL void find_fastest_water(Item item, Grid grid, Water water, GLOBAL const float* state,
                               GLOBAL unsigned* fastest) {
  unsigned own = 0;
  for (int k = 0; k < ROWS_IN_BAND; ++k) {
    const Index i = cell_index(grid, item.x, clamp_index(item.y * ROWS_IN_BAND + k, grid.rows));
    const unsigned rate = water_rate(grid, water, load(grid, state, i));
    own = rate > own ? rate : own;
  }
  keep_largest(fastest, own);
}
