// The Euler equations for an ideal gas, with pressure p = (γ − 1)(E − ρ|u|²/2):
//   ∂ρ/∂t  + ∇·(ρu)       = 0
//   ∂ρu/∂t + ∇·(ρuu) + ∇p = ρg
//   ∂E/∂t  + ∇·((E + p)u) = ρu·g
// This is the plain scheme, which has no gravity; general_kernels.h has the rest.
// In a Cell, `amount` is ρ and `head` is p. In a Conserved, `potential` is E.
#pragma once

#include "compute/numerics/finite_volume/scheme_kernels.h"

typedef struct {
  float gamma;
  float heat_capacity;  ///< 1/(γ − 1): the internal energy that a unit of pressure holds.
} Gas;

/// The gas in an obstacle waits at rest, and this stands in for its momentum along x. So an obstacle takes no
/// memory, and goes wherever the state does: into ghosts, whose sign a wall turns, and into checkpoints.
#define SOLID_MARK 3e38F

__device__ inline int is_solid_mark(float momentum_x) { return fabsf(momentum_x) == SOLID_MARK; }

__device__ inline Conserved unmarked(Conserved q) {
  q.momentum_x = is_solid_mark(q.momentum_x) ? 0.0F : q.momentum_x;
  return q;
}

__device__ inline Cell gas_cell(Gas gas, Conserved q) {
  const float volume = 1.0F / q.amount;
  const float u = q.momentum_x * volume;
  const float v = q.momentum_y * volume;
  const float kinetic = 0.5F * (q.momentum_x * u + q.momentum_y * v);
  const Cell cell = {q.amount, u, v, (gas.gamma - 1.0F) * (q.potential - kinetic)};
  return cell;
}

__device__ inline float sound_speed(Gas gas, Cell cell) { return sqrtf(gas.gamma * cell.head / cell.amount); }

typedef struct {
  float mass, normal, tangential, energy;
} GasFlux;

__device__ inline GasFlux gas_flux(Gas gas, Cell left, Cell right, float least_speed) {
  const Upwinding weights =
      central_upwind(left.u, sound_speed(gas, left), right.u, sound_speed(gas, right), least_speed);
  const float from_left = weights.carry_left * left.amount;
  const float from_right = weights.carry_right * right.amount;
  const float push_left = weights.fraction_left * left.head;
  const float push_right = weights.fraction_right * right.head;
  const float kinetic =
      from_left * (left.u * left.u + left.v * left.v) + from_right * (right.u * right.u + right.v * right.v);
  const float heat = weights.carry_left * left.head + weights.carry_right * right.head;
  const GasFlux flux = {
      from_left + from_right, from_left * left.u + from_right * right.u + (push_left + push_right),
      from_left * left.v + from_right * right.v,
      0.5F * kinetic + gas.heat_capacity * heat + (push_left * left.u + push_right * right.u)};
  return flux;
}

/// One forward Euler step.
__device__ inline Conserved gas_update(Conserved q, Step step, GasFlux west, GasFlux east, GasFlux south,
                                       GasFlux north) {
  const float kx = step.dt_over_dx;
  const float ky = step.dt_over_dy;
  const Conserved next = {
      q.amount - (kx * (east.mass - west.mass) + ky * (north.mass - south.mass)),
      q.momentum_x - (kx * (east.normal - west.normal) + ky * (north.tangential - south.tangential)),
      q.momentum_y - (kx * (east.tangential - west.tangential) + ky * (north.normal - south.normal)),
      q.potential - (kx * (east.energy - west.energy) + ky * (north.energy - south.energy))};
  return next;
}

/// At Mach 1000 the heat is lost in the rounding of the energy, and may come out below zero. That is put
/// back. A clearly negative pressure stays, and stops the run.
__device__ inline float energy_with_heat(float energy, float kinetic) {
  return energy > 0.9999F * kinetic ? max_of(energy, 1.000001F * kinetic) : energy;
}

__device__ inline Conserved gas_settled(Conserved q) {
  q.potential = energy_with_heat(
      q.potential, 0.5F * (q.momentum_x * q.momentum_x + q.momentum_y * q.momentum_y) * (1.0F / q.amount));
  return q;
}

__device__ inline Faces gas_faces(Grid grid, Gas gas, GLOBAL_MEM const float* state, Index i, Index next,
                                  float theta) {
  return faces_of(gas_cell(gas, load(grid, state, i - 2 * next)), gas_cell(gas, load(grid, state, i - next)),
                  gas_cell(gas, load(grid, state, i)), gas_cell(gas, load(grid, state, i + next)),
                  gas_cell(gas, load(grid, state, i + 2 * next)), theta);
}

/// One Runge–Kutta stage, an item to a cell.
__device__ inline void gas_stage(ThreadIndex thread, Grid grid, Gas gas, Stage stage, const Clock* clock,
                                 const float* from, float* to) {
  const Index i = cell_index(grid, thread.x, thread.y);
  const Step step = clock->step;
  const Faces x = gas_faces(grid, gas, from, i, 1, stage.theta);
  const Faces y = gas_faces(grid, gas, from, i, grid.pitch, stage.theta);
  const GasFlux west = gas_flux(gas, x.low_outside, x.low_inside, step.least_speed_x);
  const GasFlux east = gas_flux(gas, x.high_inside, x.high_outside, step.least_speed_x);
  const GasFlux south = gas_flux(gas, turned(y.low_outside), turned(y.low_inside), step.least_speed_y);
  const GasFlux north = gas_flux(gas, turned(y.high_inside), turned(y.high_outside), step.least_speed_y);

  const Conserved stepped = gas_update(load(grid, from, i), step, west, east, south, north);
  store(grid, to, i, gas_settled(stage_result(stage, step, stepped, load(grid, to, i))));
}
