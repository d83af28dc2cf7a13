// The shallow-water equations for depth h and discharges hu, hv over a bed B, whose surface is w = h + B:
//   ∂h/∂t  + ∂(hu)/∂x           + ∂(hv)/∂y           = rain
//   ∂hu/∂t + ∂(hu² + gh²/2)/∂x  + ∂(huv)/∂y          = −gh ∂B/∂x − friction
//   ∂hv/∂t + ∂(huv)/∂x          + ∂(hv² + gh²/2)/∂y  = −gh ∂B/∂y − friction
// A stage gives each cell slopes, predicts it, takes a flux through each face, and updates it. This file has
// those parts; stage_kernels.h and the two marching files arrange them.
#pragma once

#include "compute/numerics/finite_volume/scheme_kernels.h"

/// The bed of a cell that the terrain has no data for: a wall that no water climbs.
#define WALL_HEIGHT 1e18F

typedef struct {
  float gravity;
  float dry_depth;  ///< Water no deeper than this stays where it is.
  float friction;   ///< g·n², with Manning's n; or one, where a map holds each cell's own.
  /// One if there is such a map, or one of the rain. Otherwise zero.
  int has_friction_map, has_rain_map;
  /// The fraction of its water that a cell may lose in a stage. An unstable step has no such limit, so that
  /// it fails and does not pass for a result.
  float drainable;
  /// Zero. At WALL_HEIGHT / 2, the scheme overlooks every step in the bed but a wall, and is not balanced.
  float least_step;
} Water;

/// What a stage needs to know of its step.
typedef struct {
  Step step;
  float dx_over_dt, dy_over_dt;
  float dither;  ///< See deepened.
} WaterStep;

/// The golden ratio, √2 and √3, less their whole parts, times 2³². Multiples of such a number spread evenly
/// over their range, however few there are. Each rounding in a step takes its own, so that none follows
/// another.
// NOLINTBEGIN(modernize-macro-to-enum): they are too large for an enum of OpenCL C.
#define DITHER_OF_FIRST_STAGE 2654435769U
#define DITHER_OF_SECOND_STAGE 1779033703U
#define DITHER_OF_SOURCES 3144134277U
// NOLINTEND(modernize-macro-to-enum)

/// From −½ to ½ of a float's last place.
__device__ inline float dither_of(unsigned step, unsigned multiplier) {
  return ((float)((step * multiplier) >> 16) - 32767.5F) * (1.0F / 65536.0F / 8388608.0F);
}

__device__ inline WaterStep water_step(GLOBAL_MEM const Clock* clock, Stage stage) {
  const WaterStep result = {
      clock->step, 1.0F / max_of(clock->step.dt_over_dx, 1e-20F),
      1.0F / max_of(clock->step.dt_over_dy, 1e-20F),
      dither_of(clock->count, stage.averages ? DITHER_OF_SECOND_STAGE : DITHER_OF_FIRST_STAGE)};
  return result;
}

/// The state is a plane of each. The bed has a plane of its own, since no step changes it.
typedef struct {
  float h, hu, hv;
} Flow;

__device__ inline Flow load_flow(Grid grid, GLOBAL_MEM const float* state, Index i) {
  const Flow q = {state[i], state[grid.plane + i], state[2 * grid.plane + i]};
  return q;
}

__device__ inline void store_flow(Grid grid, GLOBAL_MEM float* state, Index i, Flow q) {
  state[i] = q.h;
  state[grid.plane + i] = q.hu;
  state[2 * grid.plane + i] = q.hv;
}

typedef struct {
  float h, u, v, bed;
} WaterCell;

__device__ inline WaterCell water_cell(Water water, Flow q, float bed) {
  // A dry cell has no discharge, so its velocity comes out as zero.
  const float inverse_h = 1.0F / max_of(q.h, water.dry_depth);
  const WaterCell cell = {q.h, q.hu * inverse_h, q.hv * inverse_h, bed};
  return cell;
}

/// Along one axis: the changes from a cell's centre to its high face.
typedef struct {
  float h, u, v, w;
  float w_ahead;  ///< From this cell's surface to the next one's.
  float sill;     ///< How far the lower of the two neighbours' beds stands above this one's.
} WaterSlopes;

__device__ inline float minmod_of_two(float a, float b) { return minmod(a, b, b); }

__device__ inline WaterSlopes water_slopes(WaterCell before, WaterCell here, WaterCell after, float theta) {
  const float h_behind = here.h - before.h;
  const float h_ahead = after.h - here.h;
  const float bed_behind = here.bed - before.bed;
  const float bed_ahead = after.bed - here.bed;
  // The surface itself is never formed: on a mountain, h + B would round a film of water away.
  const float w_behind = h_behind + bed_behind;
  const float w_ahead = h_ahead + bed_ahead;
  const float h = limited_slope(h_behind, h_ahead, theta);
  const float w = limited_slope(w_behind, w_ahead, max_of(theta, 1.0F));
  // The slopes of h and w imply one for the bed. Where the surface drops by more than the water is deep, that
  // can cross the next cell's, and the false step at their face would hold water on a hillside. The bed's own
  // plain minmod slopes never cross.
  // A first-order scheme always takes those, or it would smear water down a stair of flat cells.
  const int is_thin =
      (max_of(fabsf(w_behind), fabsf(w_ahead)) > min_of(min_of(before.h, after.h), here.h)) | (theta == 0.0F);
  const float thin_w = minmod_of_two(w, 0.5F * minmod_of_two(bed_behind, bed_ahead) + h);
  const WaterSlopes slopes = {h,
                              limited_slope(here.u - before.u, after.u - here.u, theta),
                              limited_slope(here.v - before.v, after.v - here.v, theta),
                              is_thin ? thin_w : w,
                              w_ahead,
                              min_of(-bed_behind, bed_ahead)};
  return slopes;
}

/// Manning friction slows water by this much, times its speed, times its velocity. `friction` is g·n².
__device__ inline float manning_drag(Water water, float friction, float h) {
  const float root = inverse_cube_root(max_of(h, water.dry_depth));
  return friction * ((root * root) * (root * root));
}

/// The fraction of its velocity that water keeps against friction. It is the exact root of the implicit step,
/// so a steady flow has the same depth at any dt.
__device__ inline float kept_by_friction(float dt_times_drag, float u, float v) {
  return 1.0F / (0.5F + sqrtf(0.25F + dt_times_drag * sqrtf(u * u + v * v)));
}

/// What acts on one cell besides gravity.
typedef struct {
  float friction;  ///< g·n².
  float rain;      ///< The depth that it gains in a unit of time.
} WaterSources;

/// `rain` is the rate in this step, which its map multiplies. A map that is absent is a single one.
__device__ inline WaterSources sources_at(Water water, float rain, GLOBAL_MEM const float* friction_map,
                                          GLOBAL_MEM const float* rain_map, Index i, float bed) {
  const WaterSources sources = {water.friction * friction_map[i * water.has_friction_map],
                                (bed < WALL_HEIGHT ? rain : 0.0F) * rain_map[i * water.has_rain_map]};
  return sources;
}

/// A cell at the time at which its fluxes are taken.
typedef struct {
  float h, u, v;
  float rise;  ///< Of its depth and surface, since the start of the step.
  /// The largest discharge that may leave by each face.
  float max_west, max_east, max_south, max_north;
  float hu, hv;  ///< Its discharges at the start, and what its own surface's slope adds to them in the step.
} Predicted;

/// `has_sources` is a constant, with which a compiler can leave friction and rain out. `drag` is the cell's
/// own.
__device__ inline Predicted predict(Water water, WaterStep now, int predicts, int has_sources, float drag,
                                    float rain, WaterCell cell, WaterSlopes x, WaterSlopes y) {
  const float kx = now.step.dt_over_dx;
  const float ky = now.step.dt_over_dy;
  const int is_wet = cell.h > water.dry_depth;
  // Between two banks, water has no way to move along that axis, and no flux would ever take its speed away.
  cell.u = x.sill < cell.h ? cell.u : 0.0F;
  cell.v = y.sill < cell.h ? cell.v : 0.0F;
  const float push_x = water.gravity * kx * x.w;
  const float push_y = water.gravity * ky * y.w;

  // Half a step of the equations in their primitive form. The slopes are already halves.
  float rise = -(kx * (cell.u * x.h + cell.h * x.u) + ky * (cell.v * y.h + cell.h * y.v));
  if (has_sources) rise += 0.5F * now.step.dt * rain;
  rise = predicts ? rise : 0.0F;
  const float h = cell.h + rise;
  float u = cell.u - (kx * cell.u * x.u + ky * cell.v * y.u + push_x);
  float v = cell.v - (kx * cell.u * x.v + ky * cell.v * y.v + push_y);
  const float kept = has_sources ? kept_by_friction(0.5F * now.step.dt * drag, u, v) : 1.0F;
  u = predicts ? (is_wet ? kept * u : 0.0F) : cell.u;
  v = predicts ? (is_wet ? kept * v : 0.0F) : cell.v;

  // The cell's water is shared out among its faces: first what its velocity carries, and then the rest
  // evenly. No face passes more than its share, so no depth goes negative, and none need be made up.
  const float courant = kx * fabsf(u) + ky * fabsf(v);
  const float bound = max_of(courant, 1.0F);
  const float half_depth = (is_wet ? 0.5F * water.drainable * cell.h : 0.0F) * (1.0F / bound);
  const float rest = 0.5F * half_depth * (bound - courant);
  const float rest_x = rest * now.dx_over_dt;
  const float rest_y = rest * now.dy_over_dt;

  // Pressure and bed together: gh times the surface's rise across the cell.
  const float weight = 2.0F * max_of(h, 0.0F);
  const Predicted result = {h,
                            u,
                            v,
                            rise,
                            rest_x + half_depth * (fabsf(u) - u),
                            rest_x + half_depth * (fabsf(u) + u),
                            rest_y + half_depth * (fabsf(v) - v),
                            rest_y + half_depth * (fabsf(v) + v),
                            cell.h * cell.u - weight * push_x,
                            cell.h * cell.v - weight * push_y};
  return result;
}

/// One side of a face.
typedef struct {
  float h, normal, tangential;
  float w;     ///< Above the surface that the cell on the face's high side began with.
  float most;  ///< The largest discharge that may leave this side.
} WaterFace;

__device__ inline WaterFace west_face(Predicted cell, WaterSlopes x) {
  const WaterFace face = {cell.h - x.h, cell.u - x.u, cell.v - x.v, cell.rise - x.w, cell.max_west};
  return face;
}

__device__ inline WaterFace east_face(Predicted cell, WaterSlopes x) {
  const WaterFace face = {cell.h + x.h, cell.u + x.u, cell.v + x.v, cell.rise + x.w - x.w_ahead,
                          cell.max_east};
  return face;
}

__device__ inline WaterFace south_face(Predicted cell, WaterSlopes y) {
  const WaterFace face = {cell.h - y.h, cell.v - y.v, cell.u - y.u, cell.rise - y.w, cell.max_south};
  return face;
}

__device__ inline WaterFace north_face(Predicted cell, WaterSlopes y) {
  const WaterFace face = {cell.h + y.h, cell.v + y.v, cell.u + y.u, cell.rise + y.w - y.w_ahead,
                          cell.max_north};
  return face;
}

/// Arrays that have a value for each face on the edge of the grid hold the four sides in turn, each with two
/// spare places at either end.
__device__ inline int side_length(Grid grid) {
  return (grid.columns > grid.rows ? grid.columns : grid.rows) + 2 * REACH;
}
__device__ inline int face_index(Grid grid, int side, int along) {
  return side * side_length(grid) + REACH + along;
}

/// What such a face lets in, if it is not a given discharge.
#define ANY_INFLOW (-1.0F)
#define NO_INFLOW (-2.0F)

__device__ inline float max_from_ghost(float most, float inflow) {
  return inflow == ANY_INFLOW ? most : max_of(inflow, 0.0F);
}
__device__ inline float max_to_ghost(float most, float inflow) { return inflow >= 0.0F ? -inflow : most; }

/// Changes only a cell next to a side, or a ghost. A given inflow is both the most and the least that crosses
/// its face, so it is the flux itself.
__device__ inline Predicted with_side_limits(Grid grid, GLOBAL_MEM const float* inflows, int x, int y,
                                             Predicted cell) {
  const float left = inflows[face_index(grid, SIDE_LEFT, y)];
  const float right = inflows[face_index(grid, SIDE_RIGHT, y)];
  const float bottom = inflows[face_index(grid, SIDE_BOTTOM, x)];
  const float top = inflows[face_index(grid, SIDE_TOP, x)];
  cell.max_east = x == -1 ? max_from_ghost(cell.max_east, left) : cell.max_east;
  cell.max_west = x == 0 ? max_to_ghost(cell.max_west, left) : cell.max_west;
  cell.max_east = x == grid.columns - 1 ? max_to_ghost(cell.max_east, right) : cell.max_east;
  cell.max_west = x == grid.columns ? max_from_ghost(cell.max_west, right) : cell.max_west;
  cell.max_north = y == -1 ? max_from_ghost(cell.max_north, bottom) : cell.max_north;
  cell.max_south = y == 0 ? max_to_ghost(cell.max_south, bottom) : cell.max_south;
  cell.max_north = y == grid.rows - 1 ? max_to_ghost(cell.max_north, top) : cell.max_north;
  cell.max_south = y == grid.rows ? max_from_ghost(cell.max_south, top) : cell.max_south;
  return cell;
}

/// Each side's flux of normal momentum leaves out that side's own gh²/2. `predict` puts it back together with
/// the bed's slope, so that on a still lake every term is zero by itself.
typedef struct {
  float mass, normal_left, normal_right, tangential;
} WaterFlux;

/// The depth that a side's velocity carries across, of which `above_step` is what stands above the higher
/// bed. Over a low step, water speeds up and keeps its discharge. If the step took its part away, the
/// surface's slope would do work on more water than it moves: a rough bed would make energy, and slow long
/// waves. A step under a hundredth of the depth is only a smooth bed's truncation error, and a larger
/// speed-up than this is unstable.
__device__ inline float carried_depth(float h, float above_step) {
  return max_of(min_of(0.99F * h, 1.4F * above_step), above_step);
}

/// The central-upwind flux; see central_upwind for `least_speed`.
__device__ inline WaterFlux water_flux(Water water, WaterFace left, WaterFace right, float least_speed) {
  // Hydrostatic reconstruction (Audusse and others, 2004): only water above the higher bed can cross.
  const float fall = left.w - right.w;
  const int overlooked = (water.least_step > 0.0F) & (fabsf(fall) < water.least_step);
  const float h_left = max_of(overlooked ? left.h : min_of(left.h, right.h + fall), 0.0F);
  const float h_right = max_of(overlooked ? right.h : min_of(right.h, left.h - fall), 0.0F);

  const float c_left = sqrtf(water.gravity * h_left);
  const float c_right = sqrtf(water.gravity * h_right);
  const float rightward = max_of(max_of(left.normal + c_left, right.normal + c_right), least_speed);
  const float leftward = max_of(max_of(c_left - left.normal, c_right - right.normal), least_speed);
  const float inverse = 1.0F / (rightward + leftward);
  const float fraction_left = rightward * inverse;
  const float fraction_right = leftward * inverse;
  const float diffusion = fraction_left * leftward;
  const float carried_left = fraction_left * left.normal * carried_depth(left.h, h_left);
  const float carried_right = fraction_right * right.normal * carried_depth(right.h, h_right);
  const float unlimited_mass = carried_left + carried_right + diffusion * (h_left - h_right);
  const float mass = max_of(min_of(unlimited_mass, left.most), -right.most);

  // This much of the mass has the left side's velocity, and the rest has the right side's.
  const float from_left = carried_left + diffusion * h_left + min_of(mass - unlimited_mass, 0.0F);
  const float carried = mass * right.normal + from_left * (left.normal - right.normal);
  const float pressure_rise = 0.5F * water.gravity * (h_right - h_left) * (h_right + h_left);
  const WaterFlux flux = {mass, carried + fraction_right * pressure_rise,
                          carried - fraction_left * pressure_rise,
                          mass * right.tangential + from_left * (left.tangential - right.tangential)};
  return flux;
}

/// A cell part of the way through its update: h is the change in its depth, and hu and hv are its discharges.
__device__ inline Flow after_x_fluxes(WaterStep now, Predicted cell, WaterFlux west, WaterFlux east) {
  const float k = now.step.dt_over_dx;
  const Flow partial = {k * (west.mass - east.mass), cell.hu + k * (west.normal_right - east.normal_left),
                        cell.hv + k * (west.tangential - east.tangential)};
  return partial;
}

__device__ inline Flow after_y_fluxes(WaterStep now, Flow partial, WaterFlux south, WaterFlux north) {
  const float k = now.step.dt_over_dy;
  partial.h += k * (south.mass - north.mass);
  partial.hu += k * (south.tangential - north.tangential);
  partial.hv += k * (south.normal_right - north.normal_left);
  return partial;
}

/// h + change. Light rain on a lake, or a river that has nearly settled, changes h by less than a float can
/// hold, step after step, and that water would vanish. `dither` moves the point at which the sum rounds up,
/// so that it is right on average.
__device__ inline float deepened(float h, float change, float dither) {
  const float power_of_two = __uint_as_float(__float_as_uint(h) & 0x7F800000U);
  return change == 0.0F ? h : h + (change + dither * power_of_two);
}

/// Friction over a whole step, at the depth that the step ends with.
__device__ inline Flow slowed(Water water, WaterStep now, float friction, float h, Flow partial) {
  const float depth = max_of(h + partial.h, water.dry_depth);
  const float kept = kept_by_friction(now.step.dt * manning_drag(water, friction, depth) * (1.0F / depth),
                                      partial.hu, partial.hv);
  partial.hu *= kept;
  partial.hv *= kept;
  return partial;
}

__device__ inline Flow rained_on(WaterStep now, float rain, Flow partial) {
  partial.h += now.step.dt * rain;
  return partial;
}

/// Ends a stage of a cell of depth h. `earlier` is the state that the step began with, if the stage averages.
__device__ inline Flow finish_stage(Water water, WaterStep now, int averages, float h, Flow partial,
                                    Flow earlier) {
  Flow q = {deepened(h, partial.h, now.dither), partial.hu, partial.hv};
  q.h = averages ? deepened(earlier.h, 0.5F * ((h - earlier.h) + partial.h), now.dither) : q.h;
  q.hu = averages ? 0.5F * (q.hu + earlier.hu) : q.hu;
  q.hv = averages ? 0.5F * (q.hv + earlier.hv) : q.hv;
  // The last of a cell's water can be left with any momentum. None may cross more than a cell in a step.
  const float max_hu = q.h * now.dx_over_dt;
  const float max_hv = q.h * now.dy_over_dt;
  q.hu = q.h > water.dry_depth ? max_of(min_of(q.hu, max_hu), -max_hu) : 0.0F;
  q.hv = q.h > water.dry_depth ? max_of(min_of(q.hv, max_hv), -max_hv) : 0.0F;
  return q;
}

/// Cells a second that this cell's fastest wave crosses, as bits. A dry cell has none, and a negative depth
/// makes it NaN.
__device__ inline unsigned water_rate(Grid grid, Water water, WaterCell cell) {
  const unsigned rate = crossing_rate(grid, cell.u, cell.v, sqrtf(water.gravity * cell.h));
  return __float_as_uint(cell.h) > __float_as_uint(water.dry_depth) ? rate : 0U;
}
