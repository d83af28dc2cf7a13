// The momentum equation of an incompressible fluid of density 1, on a staggered grid:
//
//   ∂u/∂t = −∇·(u u) + ν∇²u − ∇p
//
// The pressure lies at a cell's centre, u on its west face, and v on its south face. u and v are two planes
// of one buffer, with one more face than there are cells.
#pragma once

#include "compute/numerics/finite_volume/clock_kernels.h"

/// A wall that the fluid slides along.
enum { BOUNDARY_SLIP = BOUNDARY_FIXED + 1 };

typedef struct {
  Grid grid;
  Boundaries sides;
  float viscosity, lid;
  float force_x, force_y;
  /// The flux is this much upwind: the cell Reynolds number times the slope, plus the offset, held to [0, 1].
  float upwind_slope, upwind_offset;
} Fluid;

/// Each face has a number that says what the walls do to it. Where it is negative, the face is in a wall or
/// an inflow, and its velocity is held. Otherwise ν times it is a rate of damping, which stands for a wall
/// that is nearer than the next face.
__device__ inline int is_held(float wall_damping) { return wall_damping < 0.0F; }

/// A third-order slope, limited so that it makes no new peak or trough. `behind` and `ahead` are the
/// differences upstream and downstream of a cell, and `courant` is how far the flow moves in a step.
__device__ inline float koren_slope(float behind, float ahead, float courant) {
  const float slope = ((1.0F + courant) * behind + (2.0F - courant) * ahead) * (1.0F / 3.0F);
  const float highest = 2.0F * max_of(min_of(behind, ahead), 0.0F);
  const float lowest = 2.0F * min_of(max_of(behind, ahead), 0.0F);
  return min_of(max_of(slope, lowest), highest);
}

__device__ inline float upwind_fraction(Fluid fluid, float speed, float inverse_h) {
  return min_of(max_of(speed * (fluid.upwind_slope / inverse_h) + fluid.upwind_offset, 0.0F), 1.0F);
}

/// The flux of momentum between q[0] and q[step], where the flow's speed is w. The mean of the two conserves
/// energy, but rings where viscosity is too weak to smooth what the grid cannot resolve.
///
/// Momentum is counted from `own`, the velocity of the face that is being updated. Where there is no
/// divergence that cancels exactly. The stages of a step do have a little, which would otherwise be carried
/// at twice the flow's speed, and grow.
__device__ inline float momentum_flux(Fluid fluid, GLOBAL_MEM const float* q, Index step, float inverse_h,
                                      float w, float own) {
  const float low = q[0];
  const float high = q[step];
  const float jump = high - low;
  const float before = low - q[-step];
  const float after = q[2 * step] - high;
  const float slope = koren_slope(w > 0.0F ? before : after, jump, 0.0F);
  const float upwind_less_mean = (w > 0.0F ? 0.5F : -0.5F) * (slope - jump);
  const float carried = 0.5F * (low + high) + upwind_fraction(fluid, fabsf(w), inverse_h) * upwind_less_mean;
  return w * (carried - own) - fluid.viscosity * inverse_h * jump;
}

/// ∂q/∂t at face i, where q is u if `axis` is 0, and v if it is 1.
__device__ inline float acceleration_at(Fluid fluid, int axis, Index i, GLOBAL_MEM const float* velocity,
                                        GLOBAL_MEM const float* pressure) {
  GLOBAL_MEM const float* q = velocity + axis * fluid.grid.plane_size + i;
  GLOBAL_MEM const float* other = velocity + (1 - axis) * fluid.grid.plane_size + i;
  const Index along = axis == 0 ? 1 : fluid.grid.pitch;
  const Index across = axis == 0 ? fluid.grid.pitch : 1;
  const float per_along = axis == 0 ? fluid.grid.inverse_dx : fluid.grid.inverse_dy;
  const float per_across = axis == 0 ? fluid.grid.inverse_dy : fluid.grid.inverse_dx;

  const float ahead = momentum_flux(fluid, q, along, per_along, 0.5F * (q[0] + q[along]), q[0]);
  const float behind = momentum_flux(fluid, q - along, along, per_along, 0.5F * (q[-along] + q[0]), q[0]);
  const float above =
      momentum_flux(fluid, q, across, per_across, 0.5F * (other[across - along] + other[across]), q[0]);
  const float below =
      momentum_flux(fluid, q - across, across, per_across, 0.5F * (other[-along] + other[0]), q[0]);
  return (behind - ahead + (pressure[i - along] - pressure[i])) * per_along + (below - above) * per_across;
}

/// One stage of the third-order Runge–Kutta scheme of Shu and Osher: an Euler step from `from`, averaged with
/// the velocity at the start of the step. It uses the last step's pressure, which the projection then
/// corrects.
__device__ inline void momentum_stage(ThreadIndex thread, Fluid fluid, float weight, const Clock* clock,
                                      const float* wall_damping, const float* pressure, const float* start,
                                      const float* from, float* to) {
  const float dt = clock->step.dt;
  const Index cell = cell_index(fluid.grid, thread.x, thread.y);
  float staged[2];
  UNROLL
  for (int axis = 0; axis < 2; ++axis) {
    const Index i = axis * fluid.grid.plane_size + cell;
    const float rate =
        acceleration_at(fluid, axis, cell, from, pressure) + (axis == 0 ? fluid.force_x : fluid.force_y);
    // The damping is implicit, so a wall that all but touches a face needs no shorter step.
    const float euler = (from[i] + dt * rate) / (1.0F + dt * fluid.viscosity * max_of(wall_damping[i], 0.0F));
    const float initial = start[i];
    staged[axis] = initial + (is_held(wall_damping[i]) ? 0.0F : weight) * (euler - initial);
  }
  to[cell] = staged[0];
  to[fluid.grid.plane_size + cell] = staged[1];
}

/// The velocity that a side imposes, or that fluid has when it comes in through an open one.
typedef struct {
  float normal, tangential;
} SideVelocity;

enum { VELOCITY_GHOSTS = 2 };

/// thread.x runs along a side, and thread.y through the four sides and their two layers. `given` has a row of
/// `width` for each side.
__device__ inline void fill_velocity_ghosts(ThreadIndex thread, Fluid fluid, int width,
                                            const SideVelocity* given, float* velocity) {
  const Grid grid = fluid.grid;
  const int side = thread.y / VELOCITY_GHOSTS;
  const int layer = thread.y % VELOCITY_GHOSTS;
  const int is_upright = side < SIDE_BOTTOM;
  const int is_low = side == SIDE_LEFT || side == SIDE_BOTTOM;
  const int depth = is_upright ? grid.columns : grid.rows;
  const int length = is_upright ? grid.rows : grid.columns;
  if (thread.x > length) return;

  // `normal` points to the face on the side, and `tangential` to the nearest face that is parallel to it.
  const Index along = is_upright ? grid.pitch : 1;
  const Index step = is_upright ? 1 : grid.pitch;
  const Index inward = is_low ? step : -step;
  GLOBAL_MEM float* line = velocity + grid.origin + thread.x * along;
  GLOBAL_MEM float* normal = line + (is_upright ? 0 : grid.plane_size) + (is_low ? 0 : depth * step);
  GLOBAL_MEM float* tangential =
      line + (is_upright ? grid.plane_size : 0) + (is_low ? 0 : (depth - 1) * step);

  const int kind = fluid.sides.kind[side];
  const SideVelocity outside = given[side * width + thread.x];
  // The last thread has no face of its own, and goes by the one before. On a periodic axis it is the first
  // again.
  const int wraps = fluid.sides.kind[is_upright ? SIDE_BOTTOM : SIDE_LEFT] == BOUNDARY_PERIODIC;
  if (thread.x == length) normal -= (wraps ? length : 1) * along;
  const float inflow = (is_low ? 1.0F : -1.0F) * normal[0];
  const float mirrored = tangential[clamp_index(layer, depth) * inward];
  float normal_ghost = normal[0];
  float tangential_ghost = mirrored;
  if (kind == BOUNDARY_PERIODIC) {
    const Index opposite = (depth - 1 - layer % depth) * inward;
    normal_ghost = normal[opposite];
    tangential_ghost = tangential[opposite];
  } else if (kind == BOUNDARY_OPEN) {
    normal_ghost = inflow > 0.0F ? outside.normal : normal_ghost;
    tangential_ghost = inflow > 0.0F ? outside.tangential : tangential[0];
  } else if (kind != BOUNDARY_SLIP) {
    // The side lies halfway between a ghost and its mirror image, so their mean is the side's own speed.
    tangential_ghost = 2.0F * outside.tangential * (kind == BOUNDARY_WALL ? fluid.lid : 1.0F) - mirrored;
  }
  if (thread.x < length) normal[-(layer + 1) * inward] = normal_ghost;
  tangential[-(layer + 1) * inward] = tangential_ghost;
}

/// Sets the faces that are held to their values, and the pressure in the obstacles to zero.
__device__ inline void impose_walls(ThreadIndex thread, Grid grid, int width, const SideVelocity* given,
                                    const float* wall_damping, float* velocity, float* pressure) {
  const Index u = cell_index(grid, thread.x, thread.y);
  const Index v = u + grid.plane_size;
  const int side_x = thread.x == 0 ? SIDE_LEFT : SIDE_RIGHT;
  const int side_y = thread.y == 0 ? SIDE_BOTTOM : SIDE_TOP;
  if (thread.y < grid.rows && is_held(wall_damping[u]))
    velocity[u] = thread.x % grid.columns == 0 ? given[side_x * width + thread.y].normal : 0.0F;
  if (thread.x < grid.columns && is_held(wall_damping[v]))
    velocity[v] = thread.y % grid.rows == 0 ? given[side_y * width + thread.x].normal : 0.0F;
  if (is_held(wall_damping[u]) && is_held(wall_damping[u + 1]) && is_held(wall_damping[v]) &&
      is_held(wall_damping[v + grid.pitch]))
    pressure[u] = 0.0F;
}
