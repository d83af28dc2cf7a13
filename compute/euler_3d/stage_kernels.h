// One Runge–Kutta stage of the 3D Euler equations, an item to a cell. The physics is the 2D solver's.
#pragma once

#include "compute/euler_3d/block_kernels.h"

PORTABLE float least_speed_z(Block block, Step step) {
  return step.least_speed_x * block.inverse_dx / block.inverse_dz;
}

PORTABLE Parcel parcel_after(Stage stage, int frozen, Parcel first, Parcel q, Parcel change, Parcel earlier) {
  Parcel next = {mixed_stage(stage, frozen, first.density, q.density, change.density, earlier.density),
                 mixed_stage(stage, frozen, first.x, q.x, change.x, earlier.x),
                 mixed_stage(stage, frozen, first.y, q.y, change.y, earlier.y),
                 mixed_stage(stage, frozen, first.z, q.z, change.z, earlier.z),
                 mixed_stage(stage, frozen, first.energy, q.energy, change.energy, earlier.energy)};
  next.energy = energy_with_heat(next.energy, kinetic_energy(next));
  return next;
}

/// What a step takes from a cell, given its net outflow along each axis.
PORTABLE Parcel change_of(Block block, Step step, Transport x, Transport y, Transport z) {
  const float kx = step.dt_over_dx;
  const float ky = step.dt_over_dy;
  const float kz = step.dt * block.inverse_dz;
  const Parcel change = {
      kx * x.mass + ky * y.mass + kz * z.mass, kx * x.normal + ky * y.second + kz * z.second,
      kx * x.second + ky * y.normal + kz * z.third, kx * x.third + ky * y.third + kz * z.normal,
      kx * x.energy + ky * y.energy + kz * z.energy};
  return change;
}

// The plain scheme: minmod and the central-upwind flux, with no gravity and no obstacle.

PORTABLE Site site_slopes(Site before, Site here, Site after, float theta) {
  const Site slopes = {half_slope(before.density, here.density, after.density, theta),
                       half_slope(before.normal, here.normal, after.normal, theta),
                       half_slope(before.second, here.second, after.second, theta),
                       half_slope(before.third, here.third, after.third, theta),
                       half_slope(before.pressure, here.pressure, after.pressure, theta),
                       0.0F,
                       0.0F};
  return slopes;
}

/// `side` is −1 for the low face, and 1 for the high one.
PORTABLE Site site_face(Site site, Site slopes, float side) {
  const Site face = {site.density + side * slopes.density,
                     site.normal + side * slopes.normal,
                     site.second + side * slopes.second,
                     site.third + side * slopes.third,
                     site.pressure + side * slopes.pressure,
                     0.0F,
                     0.0F};
  return face;
}

PORTABLE Transport plain_flux(Gas gas, float least_speed, Site left, Site right) {
  const Method method = {0.0F, 0, least_speed};
  return flux_between(gas, method, left, right);
}

PORTABLE Transport net_of(Transport in, Transport out) {
  const Transport net = {out.mass - in.mass, out.normal - in.normal, out.second - in.second,
                         out.third - in.third, out.energy - in.energy};
  return net;
}

PORTABLE Transport plain_outflow(Block block, Gas gas, float theta, float least_speed,
                                 GLOBAL const float* cell, int axis, Index next) {
#define AT(offset) site_of(gas, load_parcel(block, cell, (offset) * next), axis)
  const Site before = AT(-1);
  const Site here = AT(0);
  const Site after = AT(1);
  const Site slopes = site_slopes(before, here, after, theta);
  return net_of(
      plain_flux(gas, least_speed, site_face(before, site_slopes(AT(-2), before, here, theta), 1.0F),
                 site_face(here, slopes, -1.0F)),
      plain_flux(gas, least_speed, site_face(here, slopes, 1.0F),
                 site_face(after, site_slopes(here, after, AT(2), theta), -1.0F)));
#undef AT
}

KERNEL void plain_block_stage(Item item, Block block, Gas gas, Stage stage, GLOBAL const Clock* clock,
                              GLOBAL const float* first, GLOBAL const float* from, GLOBAL float* to,
                              GLOBAL unsigned* rates) {
  const Index i = index_of_item(block, item);
  const Step step = clock->step;
  const Parcel change =
      change_of(block, step, plain_outflow(block, gas, stage.theta, step.least_speed_x, from + i, 0, 1),
                plain_outflow(block, gas, stage.theta, step.least_speed_y, from + i, 1, block.pitch),
                plain_outflow(block, gas, stage.theta, least_speed_z(block, step), from + i, 2, block.layer));
  const Parcel next = parcel_after(stage, step.failed, load_parcel(block, first, i),
                                   load_parcel(block, from, i), change, load_parcel(block, to, i));
  store_parcel(block, to, i, next);
  rates[ghostless_index(block, item)] = parcel_rate(block, gas, next);
}
