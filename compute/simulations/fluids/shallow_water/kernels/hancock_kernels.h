// The first part of a shallow-water stage, by MUSCL–Hancock: it gives a cell limited slopes, advances it by
// half a step, and finds the water at each of its faces.
#pragma once

#include "compute/simulations/fluids/shallow_water/kernels/water_kernels.h"

/// The changes from a cell's centre to its high face along one axis. w is the surface, h + B.
typedef struct {
  float h, u, v, w;
  float dw_forward;   ///< The change in the surface from this cell's centre to the next one's.
  float bank_height;  ///< How far the lower of the two neighbours' beds stands above this one's.
} WaterSlopes;

__device__ inline float minmod_of_two(float a, float b) { return minmod(a, b, b); }

__device__ inline WaterSlopes water_slopes(WaterPrimitive before, WaterPrimitive here, WaterPrimitive after,
                                           float theta) {
  const float dh_backward = here.h - before.h;
  const float dh_forward = after.h - here.h;
  const float dbed_backward = here.bed - before.bed;
  const float dbed_forward = after.bed - here.bed;
  // The surface itself is never formed: on a mountain, h + B would round a film of water away.
  const float dw_backward = dh_backward + dbed_backward;
  const float dw_forward = dh_forward + dbed_forward;
  const float h = limited_slope(dh_backward, dh_forward, theta);
  const float w = limited_slope(dw_backward, dw_forward, max_of(theta, 1.0F));
  // The slopes of h and w imply one for the bed. Where the surface drops by more than the water is deep, that
  // bed can cross the next cell's, and the false step at their face would hold water on a hillside. The bed's
  // own minmod slopes never cross, so thin water uses those. A first-order scheme always does, or it would
  // smear water down a stair of flat cells.
  const int is_thin =
      (max_of(fabsf(dw_backward), fabsf(dw_forward)) > min_of(min_of(before.h, after.h), here.h)) |
      (theta == 0.0F);
  const float thin_w = minmod_of_two(w, 0.5F * minmod_of_two(dbed_backward, dbed_forward) + h);
  const WaterSlopes slopes = {h,
                              limited_slope(here.u - before.u, after.u - here.u, theta),
                              limited_slope(here.v - before.v, after.v - here.v, theta),
                              is_thin ? thin_w : w,
                              dw_forward,
                              min_of(-dbed_backward, dbed_forward)};
  return slopes;
}

/// Manning friction gives du/dt = −drag·|u|·u, with drag = g·n²/h^(4/3). `friction` is g·n².
__device__ inline float manning_drag(WaterConstants water, float friction, float h) {
  const float root = inverse_cube_root(max_of(h, water.dry_depth));
  return friction * ((root * root) * (root * root));
}

/// The fraction of its velocity that water keeps against friction. It is the exact root of the implicit step,
/// so a steady flow has the same depth at any dt.
__device__ inline float friction_factor(float dt_times_drag, float u, float v) {
  return 1.0F / (0.5F + sqrtf(0.25F + dt_times_drag * sqrtf(u * u + v * v)));
}

/// What acts on one cell besides gravity.
typedef struct {
  float friction;  ///< Manning's g·n².
  float rain;      ///< The depth that it gains in a unit of time.
} WaterSources;

/// `rain` is this step's rate, which the rain map multiplies. An absent map is a single 1, read at index 0.
__device__ inline WaterSources sources_at(WaterConstants water, float rain,
                                          GLOBAL_MEM const float* friction_map,
                                          GLOBAL_MEM const float* rain_map, Index i, float bed) {
  const WaterSources sources = {water.friction * friction_map[i * water.has_friction_map],
                                (bed < WALL_HEIGHT ? rain : 0.0F) * rain_map[i * water.has_rain_map]};
  return sources;
}

/// A cell at the moment when its fluxes are taken: half a step on for MUSCL–Hancock, and otherwise now.
typedef struct {
  float h, u, v;
  float dh;  ///< The change in its depth, and so in its surface, since the start of the step.
  /// The largest discharge that may leave by each face.
  float max_west, max_east, max_south, max_north;
  /// Its discharges at the start, plus what its own surface's slope adds to them in the step.
  float hu, hv;
} Predicted;

/// Hancock's predictor, and the limits on a cell's outflow. `has_sources` should be a constant, so that the
/// compiler can leave friction and rain out. `drag` is the cell's manning_drag.
__device__ inline Predicted predict(WaterConstants water, WaterStep now, int predicts, int has_sources,
                                    float drag, float rain, WaterPrimitive cell, WaterSlopes x,
                                    WaterSlopes y) {
  const float dt_over_dx = now.step.dt_over_dx;
  const float dt_over_dy = now.step.dt_over_dy;
  const int is_wet = cell.h > water.dry_depth;
  // Between two banks, water has no way to move along that axis, and no flux would ever take its speed away.
  cell.u = x.bank_height < cell.h ? cell.u : 0.0F;
  cell.v = y.bank_height < cell.h ? cell.v : 0.0F;
  const float du_gravity = water.g * dt_over_dx * x.w;
  const float dv_gravity = water.g * dt_over_dy * y.w;

  // Half a step of the equations in primitive form. The slopes span half a cell, which supplies the ½.
  float dh = -(dt_over_dx * (cell.u * x.h + cell.h * x.u) + dt_over_dy * (cell.v * y.h + cell.h * y.v));
  if (has_sources) dh += 0.5F * now.step.dt * rain;
  dh = predicts ? dh : 0.0F;
  const float h = cell.h + dh;
  float u = cell.u - (dt_over_dx * cell.u * x.u + dt_over_dy * cell.v * y.u + du_gravity);
  float v = cell.v - (dt_over_dx * cell.u * x.v + dt_over_dy * cell.v * y.v + dv_gravity);
  const float slowing = has_sources ? friction_factor(0.5F * now.step.dt * drag, u, v) : 1.0F;
  u = predicts ? (is_wet ? slowing * u : 0.0F) : cell.u;
  v = predicts ? (is_wet ? slowing * v : 0.0F) : cell.v;

  // The cell's water is divided among its faces: first what its velocity carries, and then the rest evenly.
  // No face passes more than its part, so no depth goes negative, and no water need be invented.
  const float courant = dt_over_dx * fabsf(u) + dt_over_dy * fabsf(v);
  const float bound = max_of(courant, 1.0F);
  const float half_depth = (is_wet ? 0.5F * water.max_drain_fraction * cell.h : 0.0F) * (1.0F / bound);
  const float spare = 0.5F * half_depth * (bound - courant);
  const float spare_x = spare * now.dx_over_dt;
  const float spare_y = spare * now.dy_over_dt;

  // Pressure and bed together: gh times the surface's rise across the cell.
  const float two_h = 2.0F * max_of(h, 0.0F);
  const Predicted result = {h,
                            u,
                            v,
                            dh,
                            spare_x + half_depth * (fabsf(u) - u),
                            spare_x + half_depth * (fabsf(u) + u),
                            spare_y + half_depth * (fabsf(v) - v),
                            spare_y + half_depth * (fabsf(v) + v),
                            cell.h * cell.u - two_h * du_gravity,
                            cell.h * cell.v - two_h * dv_gravity};
  return result;
}

/// One side of a face.
typedef struct {
  float h, u_n, u_t;  ///< The velocities are normal and tangential to the face.
  /// The surface, measured from the starting surface of the cell on the face's high side.
  float w;
  float max_outflow;  ///< The largest discharge that may leave this side.
} WaterFace;

__device__ inline WaterFace west_face(Predicted cell, WaterSlopes x) {
  const WaterFace face = {cell.h - x.h, cell.u - x.u, cell.v - x.v, cell.dh - x.w, cell.max_west};
  return face;
}

__device__ inline WaterFace east_face(Predicted cell, WaterSlopes x) {
  const WaterFace face = {cell.h + x.h, cell.u + x.u, cell.v + x.v, cell.dh + x.w - x.dw_forward,
                          cell.max_east};
  return face;
}

__device__ inline WaterFace south_face(Predicted cell, WaterSlopes y) {
  const WaterFace face = {cell.h - y.h, cell.v - y.v, cell.u - y.u, cell.dh - y.w, cell.max_south};
  return face;
}

__device__ inline WaterFace north_face(Predicted cell, WaterSlopes y) {
  const WaterFace face = {cell.h + y.h, cell.v + y.v, cell.u + y.u, cell.dh + y.w - y.dw_forward,
                          cell.max_north};
  return face;
}
