// The 3D stage with all that the plain one leaves out. It takes an axis to a launch: all three in one would
// not fit a GPU's registers.
#pragma once

#include "compute/euler_3d/stage_kernels.h"

typedef struct {
  Stage stage;
  int hllc;
  int axis;
  float height_of_cell;  ///< Gravity times dz, along z; and zero along the others.
  int low_kind, high_kind;
} Pass;

PORTABLE Site site_on_line(Block block, Gas gas, Pass pass, GLOBAL const float* solids,
                           GLOBAL const float* state, Item item, int offset) {
  const Index i = index_of_item(block, item) +
                  offset * (pass.axis == 0 ? 1 : (pass.axis == 1 ? block.pitch : block.layer));
  const int z = item.y / block.rows;
  Site site = site_of(gas, load_parcel(block, state, i), pass.axis);
  site.height = pass.height_of_cell * cells_above(z, z + offset, block.layers, pass.low_kind, pass.high_kind);
  site.solid = solids[i];
  return site;
}

/// `changes` gathers what the stage takes from each cell, over the three passes.
PORTABLE void general_pass(int reconstruction, Item item, Block block, Gas gas, Pass pass, Step step,
                           GLOBAL const float* solids, GLOBAL const float* from, GLOBAL float* changes) {
#define AT(offset) site_on_line(block, gas, pass, solids, from, item, offset)
  const Line line = {AT(-3), AT(-2), AT(-1), AT(0), AT(1), AT(2), AT(3)};
#undef AT
  const int axis = pass.axis;
  const Method method = {
      pass.stage.theta, pass.hllc,
      axis == 0 ? step.least_speed_x : (axis == 1 ? step.least_speed_y : least_speed_z(block, step))};
  const Transport net = outflow_of(reconstruction, gas, method, 0.5F * pass.height_of_cell, line);
  const float k =
      step.dt * (axis == 0 ? block.inverse_dx : (axis == 1 ? block.inverse_dy : block.inverse_dz));
  const Index i = index_of_item(block, item);
  const Parcel so_far = load_parcel(block, changes, i);
  const Parcel sum = {so_far.density + k * net.mass, so_far.x + k * (axis == 0 ? net.normal : net.second),
                      so_far.y + k * (axis == 0 ? net.second : (axis == 1 ? net.normal : net.third)),
                      so_far.z + k * (axis == 2 ? net.normal : net.third), so_far.energy + k * net.energy};
  store_parcel(block, changes, i, sum);
}

KERNEL void minmod_pass(Item item, Block block, Gas gas, Pass pass, GLOBAL const Clock* clock,
                        GLOBAL const float* solids, GLOBAL const float* from, GLOBAL float* changes) {
  general_pass(RECONSTRUCT_MINMOD, item, block, gas, pass, clock->step, solids, from, changes);
}

KERNEL void cweno_pass(Item item, Block block, Gas gas, Pass pass, GLOBAL const Clock* clock,
                       GLOBAL const float* solids, GLOBAL const float* from, GLOBAL float* changes) {
  general_pass(RECONSTRUCT_CWENO, item, block, gas, pass, clock->step, solids, from, changes);
}

KERNEL void weno5_pass(Item item, Block block, Gas gas, Pass pass, GLOBAL const Clock* clock,
                       GLOBAL const float* solids, GLOBAL const float* from, GLOBAL float* changes) {
  general_pass(RECONSTRUCT_WENO5, item, block, gas, pass, clock->step, solids, from, changes);
}

/// Applies the changes, and clears them for the next stage.
KERNEL void end_block_stage(Item item, Block block, Gas gas, Stage stage, GLOBAL const Clock* clock,
                            GLOBAL const float* solids, GLOBAL const float* first, GLOBAL const float* from,
                            GLOBAL float* changes, GLOBAL float* to, GLOBAL unsigned* rates) {
  const Index i = index_of_item(block, item);
  const int frozen = clock->step.failed | (solids[i] > 0.0F);
  const Parcel next = parcel_after(stage, frozen, load_parcel(block, first, i), load_parcel(block, from, i),
                                   load_parcel(block, changes, i), load_parcel(block, to, i));
  const Parcel none = {0.0F, 0.0F, 0.0F, 0.0F, 0.0F};
  store_parcel(block, changes, i, none);
  store_parcel(block, to, i, next);
  rates[ghostless_index(block, item)] = parcel_rate(block, gas, next);
}
