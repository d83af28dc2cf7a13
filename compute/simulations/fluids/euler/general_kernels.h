// The stage with all that gas_stage leaves out: three dimensions, higher orders, HLLC, gravity and obstacles.
#pragma once

#include "compute/simulations/fluids/euler/parcel_kernels.h"

typedef struct {
  Stage stage;
  int reconstruction, hllc, has_bodies;
  float height_of_cell;     ///< Gravity times dz.
  int low_kind, high_kind;  ///< Of the boundaries along z.
  int left_kind, right_kind;
} Recipe;

/// The same, with constants that say so.
__device__ inline Recipe plain_recipe(Recipe recipe) {
  recipe.reconstruction = RECONSTRUCT_MINMOD;
  recipe.hllc = 0;
  recipe.has_bodies = 0;
  return recipe;
}

__device__ inline float inverse_spacing_along(int axis, Block block) {
  return axis == AXIS_X ? block.inverse_dx : (axis == AXIS_Y ? block.inverse_dy : block.inverse_dz);
}

__device__ inline Method method_along(int axis, Block block, Recipe recipe, Step step) {
  const Method method = {recipe.reconstruction,
                         recipe.hllc,
                         block.dimensions == 3,
                         recipe.has_bodies,
                         recipe.has_bodies && axis == AXIS_Z,
                         recipe.stage.theta,
                         step.least_speed_x * (block.inverse_dx / inverse_spacing_along(axis, block))};
  return method;
}

/// A ghost is as high as the cell that it copies.
__device__ inline int level_of(Block block, Recipe recipe, int z) {
  const int last = block.layers - 1;
  const int below =
      recipe.low_kind == BOUNDARY_WALL ? -1 - z : (recipe.low_kind == BOUNDARY_PERIODIC ? z : 0);
  const int beyond = recipe.high_kind == BOUNDARY_WALL ? 2 * last + 1 - z
                                                       : (recipe.high_kind == BOUNDARY_PERIODIC ? z : last);
  return z < 0 ? below : (z > last ? beyond : z);
}

__device__ inline Climbs climbs_about(Block block, Recipe recipe, int z) {
  const float height = recipe.height_of_cell;
  const Climbs inside = {height, height, height, height, -0.5F * height, 0.5F * height};
  if (z >= 2 && z < block.layers - 2) return inside;
#define LEVEL(offset) (float)(level_of(block, recipe, z + (offset)) - z)
  const Climbs climbs = {height * (LEVEL(-1) - LEVEL(-2)), height * (LEVEL(0) - LEVEL(-1)),
                         height * (LEVEL(1) - LEVEL(0)),   height * (LEVEL(2) - LEVEL(1)),
                         height * (-0.5F - LEVEL(0)),      height * (0.5F - LEVEL(0))};
#undef LEVEL
  return climbs;
}

/// Adds what a step takes from a cell through its faces along one axis.
__device__ inline Parcel with_outflow(Parcel change, int axis, Block block, Step step, Transport net) {
  const float k = step.dt * inverse_spacing_along(axis, block);
  const Parcel sum = {
      change.density + k * net.mass,
      change.x + k * (axis == AXIS_X ? net.normal : (axis == AXIS_Y ? net.third : net.second)),
      change.y + k * (axis == AXIS_Y ? net.normal : net.third),
      change.z + k * (axis == AXIS_Z ? net.normal : net.second), change.energy + k * net.energy};
  return sum;
}

/// Written as a correction, so that the two shares add up to exactly one.
__device__ inline float mixed_stage(Stage stage, int is_solid, float first, float from, float change) {
  const float stepped = from - change;
  return is_solid ? from : stepped + stage.kept * (first - stepped);
}

/// `first` is the state at the start of the step, and `q` that at the start of the stage.
__device__ inline Parcel parcel_after(Recipe recipe, Parcel first, Parcel q, Parcel change) {
  const int solid = recipe.has_bodies && is_solid_mark(q.x);
  Parcel next = {mixed_stage(recipe.stage, solid, first.density, q.density, change.density),
                 mixed_stage(recipe.stage, solid, first.x, q.x, change.x),
                 mixed_stage(recipe.stage, solid, first.y, q.y, change.y),
                 mixed_stage(recipe.stage, solid, first.z, q.z, change.z),
                 mixed_stage(recipe.stage, solid, first.energy, q.energy, change.energy)};
  next.energy = energy_with_heat(
      next.energy, 0.5F * (next.x * next.x + next.y * next.y + next.z * next.z) * (1.0F / next.density));
  return next;
}

/// From a line of seven cells about `cell`, which is in layer z.
__device__ inline Parcel with_line(Parcel change, int axis, Block block, Gas gas, Recipe recipe, Step step,
                                   GLOBAL_MEM const float* cell, int z) {
  const Index next = axis == AXIS_X ? 1 : (axis == AXIS_Y ? block.pitch : block.layer);
  const Method method = method_along(axis, block, recipe, step);
#define AT(offset) \
  seen_along(axis, site_of(gas, recipe.has_bodies, load_parcel(block, cell, (offset) * next)))
  const Site a = AT(-3), b = AT(-2), c = AT(-1), d = AT(0), e = AT(1), f = AT(2), g = AT(3);
#undef AT
  const SiteFaces own = site_faces(method, climbs_about(block, recipe, z), b, c, d, e, f);
  const Transport in = flux_between(
      gas, method, site_faces(method, climbs_about(block, recipe, z - 1), a, b, c, d, e).high, own.low);
  const Transport out = flux_between(
      gas, method, own.high, site_faces(method, climbs_about(block, recipe, z + 1), c, d, e, f, g).low);
  return with_outflow(
      change, axis, block, step,
      method.climbs ? net_with_weight(in, out, recipe.height_of_cell, d.density) : net_of(in, out));
}

/// One Runge–Kutta stage, an item to a cell. The axes take turns in a loop: side by side they would not fit
/// a GPU's registers.
__device__ inline void general_stage(Block block, ThreadIndex thread, Gas gas, Recipe recipe, Step step,
                                     GLOBAL_MEM const float* first, GLOBAL_MEM const float* from,
                                     GLOBAL_MEM float* to) {
  if (step.failed) return;
  const Index i = index_of_item(block, thread);
  Parcel change = {0.0F, 0.0F, 0.0F, 0.0F, 0.0F};
  for (int axis = AXIS_X; axis <= AXIS_Z; axis += 4 - block.dimensions)
    change = with_line(change, axis, block, gas, recipe, step, from + i, thread.y / block.rows);
  store_parcel(block, to, i,
               parcel_after(recipe, load_parcel(block, first, i), load_parcel(block, from, i), change));
}

__device__ inline void minmod_stage(ThreadIndex thread, Block block, Gas gas, Recipe recipe,
                                    const Clock* clock, const float* first, const float* from, float* to) {
  recipe.reconstruction = RECONSTRUCT_MINMOD;
  general_stage(block, thread, gas, recipe, clock->step, first, from, to);
}

__device__ inline void weno_stage(ThreadIndex thread, Block block, Gas gas, Recipe recipe, const Clock* clock,
                                  const float* first, const float* from, float* to) {
  general_stage(block, thread, gas, recipe, clock->step, first, from, to);
}

/// The default scheme in 3D is small enough to need no loop, and so it vectorises on a CPU.
__device__ inline void plain_block_stage(ThreadIndex thread, Block block, Gas gas, Recipe recipe,
                                         const Clock* clock, const float* first, const float* from,
                                         float* to) {
  block.dimensions = 3;
  recipe = plain_recipe(recipe);
  const Index i = index_of_item(block, thread);
  const Step step = clock->step;
  Parcel change = {0.0F, 0.0F, 0.0F, 0.0F, 0.0F};
  change = with_line(change, AXIS_X, block, gas, recipe, step, from + i, 0);
  change = with_line(change, AXIS_Y, block, gas, recipe, step, from + i, 0);
  change = with_line(change, AXIS_Z, block, gas, recipe, step, from + i, 0);
  const Parcel next = parcel_after(recipe, load_parcel(block, first, i), load_parcel(block, from, i), change);
  const Parcel earlier = load_parcel(block, to, i);
  const Parcel kept = {step.failed ? earlier.density : next.density, step.failed ? earlier.x : next.x,
                       step.failed ? earlier.y : next.y, step.failed ? earlier.z : next.z,
                       step.failed ? earlier.energy : next.energy};
  store_parcel(block, to, i, kept);
}
