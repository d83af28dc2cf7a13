// The general Runge–Kutta stage for a gas. It has all that gas_stage leaves out: three dimensions, WENO,
// HLLC, gravity and obstacles.
#pragma once

#include "compute/simulations/fluids/euler/kernels/grid_3d_kernels.h"

/// The choices that a stage is run with.
typedef struct {
  Stage stage;
  int reconstruction, hllc, has_solids_or_gravity;
  float g_dz;               ///< Gravity times dz: the rise in potential from one cell to the next.
  int low_kind, high_kind;  ///< The kinds of the two boundaries along z.
  int left_kind, right_kind;
} StageConfig;

/// Sets the switches of the plain scheme to constants, so that the compiler drops the code for the others.
__device__ inline StageConfig plain_config(StageConfig config) {
  config.reconstruction = RECONSTRUCT_MINMOD;
  config.hllc = 0;
  config.has_solids_or_gravity = 0;
  return config;
}

__device__ inline float inverse_spacing_along(int axis, Grid3D grid) {
  return axis == AXIS_X ? grid.inverse_dx : (axis == AXIS_Y ? grid.inverse_dy : grid.inverse_dz);
}

__device__ inline AxisMethod method_along(int axis, Grid3D grid, StageConfig config, Step step) {
  const AxisMethod method = {config.reconstruction,
                             config.hllc,
                             grid.dimensions == 3,
                             config.has_solids_or_gravity,
                             config.has_solids_or_gravity && axis == AXIS_Z,
                             config.stage.theta,
                             step.min_speed_x * (grid.inverse_dx / inverse_spacing_along(axis, grid))};
  return method;
}

/// The height of layer z, in cells. A ghost cell counts as being as high as the cell that it copies.
__device__ inline int height_of_layer(Grid3D grid, StageConfig config, int z) {
  const int last = grid.layers - 1;
  const int below =
      config.low_kind == BOUNDARY_WALL ? -1 - z : (config.low_kind == BOUNDARY_PERIODIC ? z : 0);
  const int beyond = config.high_kind == BOUNDARY_WALL ? 2 * last + 1 - z
                                                       : (config.high_kind == BOUNDARY_PERIODIC ? z : last);
  return z < 0 ? below : (z > last ? beyond : z);
}

/// The steps in gravitational potential around a cell in layer z.
__device__ inline PotentialSteps potential_steps_at(Grid3D grid, StageConfig config, int z) {
  const float g_dz = config.g_dz;
  const PotentialSteps interior = {g_dz, g_dz, g_dz, g_dz, -0.5F * g_dz, 0.5F * g_dz};
  if (z >= 2 && z < grid.layers - 2) return interior;
#define HEIGHT(offset) (float)(height_of_layer(grid, config, z + (offset)) - z)
  const PotentialSteps potential = {g_dz * (HEIGHT(-1) - HEIGHT(-2)), g_dz * (HEIGHT(0) - HEIGHT(-1)),
                                    g_dz * (HEIGHT(1) - HEIGHT(0)),   g_dz * (HEIGHT(2) - HEIGHT(1)),
                                    g_dz * (-0.5F - HEIGHT(0)),       g_dz * (0.5F - HEIGHT(0))};
#undef HEIGHT
  return potential;
}

/// Adds to `change` what a cell loses in one step through its two faces along an axis.
__device__ inline Conserved3D add_flux_difference(Conserved3D change, int axis, Grid3D grid, Step step,
                                                  Flux3D net) {
  const float dt_over_spacing = step.dt * inverse_spacing_along(axis, grid);
  const Conserved3D sum = {
      change.rho + dt_over_spacing * net.mass,
      change.rho_u +
          dt_over_spacing *
              (axis == AXIS_X ? net.momentum_n : (axis == AXIS_Y ? net.momentum_t2 : net.momentum_t1)),
      change.rho_v + dt_over_spacing * (axis == AXIS_Y ? net.momentum_n : net.momentum_t2),
      change.rho_w + dt_over_spacing * (axis == AXIS_Z ? net.momentum_n : net.momentum_t1),
      change.E + dt_over_spacing * net.energy};
  return sum;
}

/// Mixes a forward Euler step with the step's starting value. It is written as a correction, so that the two
/// weights add up to exactly one.
__device__ inline float runge_kutta_mix(Stage stage, int is_solid, float start, float from, float change) {
  const float stepped = from - change;
  return is_solid ? from : stepped + stage.start_weight * (start - stepped);
}

/// `start` is the state at the start of the time step, and `q` is the state at the start of this stage.
__device__ inline Conserved3D finish_gas_stage(StageConfig config, Conserved3D start, Conserved3D q,
                                               Conserved3D change) {
  const int solid = config.has_solids_or_gravity && is_solid_mark(q.rho_u);
  Conserved3D next = {runge_kutta_mix(config.stage, solid, start.rho, q.rho, change.rho),
                      runge_kutta_mix(config.stage, solid, start.rho_u, q.rho_u, change.rho_u),
                      runge_kutta_mix(config.stage, solid, start.rho_v, q.rho_v, change.rho_v),
                      runge_kutta_mix(config.stage, solid, start.rho_w, q.rho_w, change.rho_w),
                      runge_kutta_mix(config.stage, solid, start.E, q.E, change.E)};
  next.E = floored_energy(
      next.E, 0.5F * (next.rho_u * next.rho_u + next.rho_v * next.rho_v + next.rho_w * next.rho_w) *
                  (1.0F / next.rho));
  return next;
}

/// Adds the flux difference along one axis, from a line of seven cells centred on `cell`, which is in layer
/// z.
__device__ inline Conserved3D add_axis_fluxes(Conserved3D change, int axis, Grid3D grid, Gas gas,
                                              StageConfig config, Step step, GLOBAL_MEM const float* cell,
                                              int z) {
  const Index stride = axis == AXIS_X ? 1 : (axis == AXIS_Y ? grid.pitch : grid.layer_size);
  const AxisMethod method = method_along(axis, grid, config, step);
#define AT(offset) \
  rotate_to(axis, to_primitive_3d(gas, config.has_solids_or_gravity, load_3d(grid, cell, (offset) * stride)))
  const Primitive3D a = AT(-3), b = AT(-2), c = AT(-1), d = AT(0), e = AT(1), f = AT(2), g = AT(3);
#undef AT
  const FaceStates own = reconstruct_faces(method, potential_steps_at(grid, config, z), b, c, d, e, f);
  const Flux3D in = face_flux(
      gas, method, reconstruct_faces(method, potential_steps_at(grid, config, z - 1), a, b, c, d, e).high,
      own.low);
  const Flux3D out =
      face_flux(gas, method, own.high,
                reconstruct_faces(method, potential_steps_at(grid, config, z + 1), c, d, e, f, g).low);
  return add_flux_difference(change, axis, grid, step,
                             method.has_gravity ? flux_difference_with_gravity(in, out, config.g_dz, d.rho)
                                                : flux_difference(in, out));
}

/// One Runge–Kutta stage, with a thread for each cell. The axes are taken in a loop, since side by side they
/// would not fit a GPU's registers.
__device__ inline void general_stage(Grid3D grid, ThreadIndex thread, Gas gas, StageConfig config, Step step,
                                     GLOBAL_MEM const float* start, GLOBAL_MEM const float* from,
                                     GLOBAL_MEM float* to) {
  if (step.failed) return;
  const Index i = index_of_thread(grid, thread);
  Conserved3D change = {0.0F, 0.0F, 0.0F, 0.0F, 0.0F};
  for (int axis = AXIS_X; axis <= AXIS_Z; axis += 4 - grid.dimensions)
    change = add_axis_fluxes(change, axis, grid, gas, config, step, from + i, thread.y / grid.rows);
  store_3d(grid, to, i, finish_gas_stage(config, load_3d(grid, start, i), load_3d(grid, from, i), change));
}

__device__ inline void minmod_stage(ThreadIndex thread, Grid3D grid, Gas gas, StageConfig config,
                                    const Clock* clock, const float* start, const float* from, float* to) {
  config.reconstruction = RECONSTRUCT_MINMOD;
  general_stage(grid, thread, gas, config, clock->step, start, from, to);
}

__device__ inline void weno_stage(ThreadIndex thread, Grid3D grid, Gas gas, StageConfig config,
                                  const Clock* clock, const float* start, const float* from, float* to) {
  general_stage(grid, thread, gas, config, clock->step, start, from, to);
}

/// The default scheme in 3D is small enough to need no loop, and so it vectorises on a CPU.
__device__ inline void plain_stage_3d(ThreadIndex thread, Grid3D grid, Gas gas, StageConfig config,
                                      const Clock* clock, const float* start, const float* from, float* to) {
  grid.dimensions = 3;
  config = plain_config(config);
  const Index i = index_of_thread(grid, thread);
  const Step step = clock->step;
  Conserved3D change = {0.0F, 0.0F, 0.0F, 0.0F, 0.0F};
  change = add_axis_fluxes(change, AXIS_X, grid, gas, config, step, from + i, 0);
  change = add_axis_fluxes(change, AXIS_Y, grid, gas, config, step, from + i, 0);
  change = add_axis_fluxes(change, AXIS_Z, grid, gas, config, step, from + i, 0);
  const Conserved3D next = finish_gas_stage(config, load_3d(grid, start, i), load_3d(grid, from, i), change);
  const Conserved3D unchanged = load_3d(grid, to, i);
  const Conserved3D result = {step.failed ? unchanged.rho : next.rho,
                              step.failed ? unchanged.rho_u : next.rho_u,
                              step.failed ? unchanged.rho_v : next.rho_v,
                              step.failed ? unchanged.rho_w : next.rho_w, step.failed ? unchanged.E : next.E};
  store_3d(grid, to, i, result);
}
