// The last part of a shallow-water stage: it adds the fluxes, the rain and the friction to a cell.
#pragma once

#include "compute/simulations/fluids/shallow_water/kernels/hydrostatic_flux_kernels.h"

/// Starts a cell's update. Until finish_stage, h holds only the change in depth, while hu and hv are whole
/// discharges.
__device__ inline WaterState add_x_fluxes(WaterStep now, Predicted cell, WaterFlux west, WaterFlux east) {
  const float dt_over_spacing = now.step.dt_over_dx;
  const WaterState partial = {dt_over_spacing * (west.mass - east.mass),
                              cell.hu + dt_over_spacing * (west.normal_right - east.normal_left),
                              cell.hv + dt_over_spacing * (west.tangential - east.tangential)};
  return partial;
}

__device__ inline WaterState add_y_fluxes(WaterStep now, WaterState partial, WaterFlux south,
                                          WaterFlux north) {
  const float dt_over_spacing = now.step.dt_over_dy;
  partial.h += dt_over_spacing * (south.mass - north.mass);
  partial.hu += dt_over_spacing * (south.tangential - north.tangential);
  partial.hv += dt_over_spacing * (south.normal_right - north.normal_left);
  return partial;
}

/// Returns h + change. Light rain on a lake, or a river that has nearly settled, changes h by less than a
/// float can hold, step after step, and that water would vanish. `dither` moves the point at which the sum
/// rounds up, so that it is right on average.
__device__ inline float add_dithered(float h, float change, float dither) {
  const float power_of_two = __uint_as_float(__float_as_uint(h) & 0x7F800000U);
  return change == 0.0F ? h : h + (change + dither * power_of_two);
}

/// Applies friction for a whole step, at the depth that the step ends with.
__device__ inline WaterState apply_friction(WaterConstants water, WaterStep now, float friction, float h,
                                            WaterState partial) {
  const float depth = max_of(h + partial.h, water.dry_depth);
  const float slowing = friction_factor(now.step.dt * manning_drag(water, friction, depth) * (1.0F / depth),
                                        partial.hu, partial.hv);
  partial.hu *= slowing;
  partial.hv *= slowing;
  return partial;
}

__device__ inline WaterState add_rain(WaterStep now, float rain, WaterState partial) {
  partial.h += now.step.dt * rain;
  return partial;
}

/// Ends the stage of a cell of depth h. `q_start` is the state at the start of the step, if the stage
/// averages.
__device__ inline WaterState finish_stage(WaterConstants water, WaterStep now, int averages, float h,
                                          WaterState partial, WaterState q_start) {
  WaterState q = {add_dithered(h, partial.h, now.dither), partial.hu, partial.hv};
  q.h = averages ? add_dithered(q_start.h, 0.5F * ((h - q_start.h) + partial.h), now.dither) : q.h;
  q.hu = averages ? 0.5F * (q.hu + q_start.hu) : q.hu;
  q.hv = averages ? 0.5F * (q.hv + q_start.hv) : q.hv;
  // The last of a cell's water can be left with any momentum, so limit its speed to one cell in a step.
  const float max_hu = q.h * now.dx_over_dt;
  const float max_hv = q.h * now.dy_over_dt;
  q.hu = q.h > water.dry_depth ? max_of(min_of(q.hu, max_hu), -max_hu) : 0.0F;
  q.hv = q.h > water.dry_depth ? max_of(min_of(q.hv, max_hv), -max_hv) : 0.0F;
  return q;
}
