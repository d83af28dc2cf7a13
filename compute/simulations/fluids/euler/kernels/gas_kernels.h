// The Euler equations for an ideal gas, with pressure p = (γ − 1)(E − ρ|u|²/2):
//   ∂ρ/∂t  + ∇·(ρu)       = 0
//   ∂ρu/∂t + ∇·(ρuu) + ∇p = ρg
//   ∂E/∂t  + ∇·((E + p)u) = ρu·g
// This is the plain scheme, which has no gravity; general_kernels.h has the rest.
// It takes minmod slopes and the central-upwind flux.
#pragma once

#include "compute/numerics/finite_volume/central_upwind_kernels.h"
#include "compute/numerics/finite_volume/minmod_kernels.h"
#include "compute/numerics/finite_volume/runge_kutta_kernels.h"

typedef struct {
  float gamma;
  float inverse_gamma_minus_1;  ///< Times the pressure, this is the internal energy density.
} Gas;

/// A cell of an obstacle holds gas at rest, with this mark in place of rho_u. So an obstacle takes no memory,
/// and is copied with the state into checkpoints and into ghost cells, where a wall flips the mark's sign.
#define SOLID_MARK 3e38F

__device__ inline int is_solid_mark(float rho_u) { return fabsf(rho_u) == SOLID_MARK; }

__device__ inline Conserved without_solid_mark(Conserved q) {
  q.rho_u = is_solid_mark(q.rho_u) ? 0.0F : q.rho_u;
  return q;
}

__device__ inline Primitive to_primitive(Gas gas, Conserved q) {
  const float inverse_rho = 1.0F / q.rho;
  const float u = q.rho_u * inverse_rho;
  const float v = q.rho_v * inverse_rho;
  const float kinetic = 0.5F * (q.rho_u * u + q.rho_v * v);
  const Primitive cell = {q.rho, u, v, (gas.gamma - 1.0F) * (q.E - kinetic)};
  return cell;
}

__device__ inline float sound_speed(Gas gas, Primitive cell) { return sqrtf(gas.gamma * cell.p / cell.rho); }

/// The fluxes through a face: of mass, of momentum normal and tangential to the face, and of energy.
typedef struct {
  float mass, normal, tangential, energy;
} GasFlux;

/// The central-upwind flux through a face that is normal to x.
__device__ inline GasFlux gas_flux(Gas gas, Primitive left, Primitive right, float min_speed) {
  const UpwindWeights weights =
      central_upwind(left.u, sound_speed(gas, left), right.u, sound_speed(gas, right), min_speed);
  const float mass_left = weights.advect_left * left.rho;
  const float mass_right = weights.advect_right * right.rho;
  const float p_left = weights.weight_left * left.p;
  const float p_right = weights.weight_right * right.p;
  const float kinetic =
      mass_left * (left.u * left.u + left.v * left.v) + mass_right * (right.u * right.u + right.v * right.v);
  const float advected_p = weights.advect_left * left.p + weights.advect_right * right.p;
  const GasFlux flux = {
      mass_left + mass_right, mass_left * left.u + mass_right * right.u + (p_left + p_right),
      mass_left * left.v + mass_right * right.v,
      0.5F * kinetic + gas.inverse_gamma_minus_1 * advected_p + (p_left * left.u + p_right * right.u)};
  return flux;
}

/// One forward Euler step.
__device__ inline Conserved gas_update(Conserved q, Step step, GasFlux west, GasFlux east, GasFlux south,
                                       GasFlux north) {
  const float dt_over_dx = step.dt_over_dx;
  const float dt_over_dy = step.dt_over_dy;
  const Conserved next = {
      q.rho - (dt_over_dx * (east.mass - west.mass) + dt_over_dy * (north.mass - south.mass)),
      q.rho_u -
          (dt_over_dx * (east.normal - west.normal) + dt_over_dy * (north.tangential - south.tangential)),
      q.rho_v -
          (dt_over_dx * (east.tangential - west.tangential) + dt_over_dy * (north.normal - south.normal)),
      q.E - (dt_over_dx * (east.energy - west.energy) + dt_over_dy * (north.energy - south.energy))};
  return next;
}

/// At Mach 1000 the internal energy is lost in the rounding of E, and may come out below zero. This puts it
/// back. A clearly negative pressure stays, and stops the run.
__device__ inline float floored_energy(float energy, float kinetic) {
  return energy > 0.9999F * kinetic ? max_of(energy, 1.000001F * kinetic) : energy;
}

__device__ inline Conserved with_energy_floor(Conserved q) {
  q.E = floored_energy(q.E, 0.5F * (q.rho_u * q.rho_u + q.rho_v * q.rho_v) * (1.0F / q.rho));
  return q;
}

__device__ inline Faces gas_faces(Grid grid, Gas gas, GLOBAL_MEM const float* state, Index i, Index stride,
                                  float theta) {
  return faces_of(to_primitive(gas, load(grid, state, i - 2 * stride)),
                  to_primitive(gas, load(grid, state, i - stride)), to_primitive(gas, load(grid, state, i)),
                  to_primitive(gas, load(grid, state, i + stride)),
                  to_primitive(gas, load(grid, state, i + 2 * stride)), theta);
}

/// One Runge–Kutta stage, with a thread for each cell.
__device__ inline void gas_stage(ThreadIndex thread, Grid grid, Gas gas, Stage stage, const Clock* clock,
                                 const float* from, float* to) {
  const Index i = cell_index(grid, thread.x, thread.y);
  const Step step = clock->step;
  const Faces x = gas_faces(grid, gas, from, i, 1, stage.theta);
  const Faces y = gas_faces(grid, gas, from, i, grid.pitch, stage.theta);
  const GasFlux west = gas_flux(gas, x.low_outside, x.low_inside, step.min_speed_x);
  const GasFlux east = gas_flux(gas, x.high_inside, x.high_outside, step.min_speed_x);
  const GasFlux south = gas_flux(gas, swap_xy(y.low_outside), swap_xy(y.low_inside), step.min_speed_y);
  const GasFlux north = gas_flux(gas, swap_xy(y.high_inside), swap_xy(y.high_outside), step.min_speed_y);

  const Conserved stepped = gas_update(load(grid, from, i), step, west, east, south, north);
  store(grid, to, i, with_energy_floor(stage_result(stage, step, stepped, load(grid, to, i))));
}
