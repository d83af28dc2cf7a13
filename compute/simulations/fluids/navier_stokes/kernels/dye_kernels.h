// Dye, which the flow carries on a finer grid than its own. A cell has an amount of dye, and that amount
// times the cosine and the sine of its hue. All three mix linearly, so opposite hues mix to white.
#pragma once

#include "compute/simulations/fluids/navier_stokes/kernels/step_kernels.h"

enum { DYE_PLANES = 3 };

/// Splits a step of the flow into equal ones in which the dye crosses less than one of its own cells.
__device__ inline void start_dye_steps(ThreadIndex thread, int refinement, const Clock* clock,
                                       const FlowScales* scales, float* dye_dt, int* dye_steps_left) {
  (void)thread;
  const float cells_crossed = clock->step.dt * scales->crossing_rate * (float)refinement;
  // The upper limit matters only to a run that is blowing up.
  const float steps = min_of(max_of(ceilf(cells_crossed / 0.98F), 1.0F), 4.0F * (float)refinement);
  *dye_dt = clock->step.dt / steps;
  *dye_steps_left = (int)steps;
}

/// How a face's velocity changes from one end of it to the other.
__device__ inline float slope_along_face(GLOBAL_MEM const float* velocity,
                                         GLOBAL_MEM const float* wall_damping, Index i, Index step) {
  return is_held(wall_damping[i]) ? 0.0F : 0.5F * (velocity[i + step] - velocity[i - step]);
}

/// Gives each face of the dye's grid its Courant number. The velocity is linear along each coarse face, and
/// the quadratic term inside the cell cancels the divergence that those slopes would bring; this is Balsara's
/// reconstruction. A thread takes one fine row of one coarse cell.
__device__ inline void refine_velocity(ThreadIndex thread, Grid grid, Grid fine, int refinement,
                                       const float* dye_dt, const float* wall_damping, const float* velocity,
                                       float* courant) {
  const Index u = cell_index(grid, thread.x, thread.y / refinement);
  const Index v = u + grid.plane_size;
  const float scale_x = *dye_dt * grid.inverse_dx * (float)refinement;
  const float scale_y = *dye_dt * grid.inverse_dy * (float)refinement;
  const Compass face = {scale_x * velocity[u], scale_x * velocity[u + 1], scale_y * velocity[v],
                        scale_y * velocity[v + grid.pitch]};
  const Compass slope = {scale_x * slope_along_face(velocity, wall_damping, u, grid.pitch),
                         scale_x * slope_along_face(velocity, wall_damping, u + 1, grid.pitch),
                         scale_y * slope_along_face(velocity, wall_damping, v, 1),
                         scale_y * slope_along_face(velocity, wall_damping, v + grid.pitch, 1)};
  const float width = 1.0F / (float)refinement;
  const float y = (float)(thread.y % refinement) * width;
  const float west = face.west + slope.west * (y + 0.5F * width - 0.5F);
  const float east = face.east + slope.east * (y + 0.5F * width - 0.5F);
  // The launch covers one more coarse cell, and one more fine row, for the last faces.
  for (int k = 0; k < (thread.x < grid.columns ? refinement : 1); ++k) {
    const float x = (float)k * width;
    const float south = face.south + slope.south * (x + 0.5F * width - 0.5F);
    const float north = face.north + slope.north * (x + 0.5F * width - 0.5F);
    const Index i = cell_index(fine, thread.x * refinement + k, thread.y);
    courant[i] = west + x * (east - west) + 0.5F * x * (1.0F - x) * (slope.north - slope.south);
    courant[fine.plane_size + i] =
        south + y * (north - south) + 0.5F * y * (1.0F - y) * (slope.east - slope.west);
  }
}

/// The mean value of what crosses the face after q[0] in a step, less `own`. `c` is its Courant number.
__device__ inline float dye_through_face(GLOBAL_MEM const float* q, Index step, float c, float own) {
  const float low = q[0];
  const float high = q[step];
  const float before = low - q[-step];
  const float after = q[2 * step] - high;
  const float slope = koren_slope(c > 0.0F ? before : after, high - low, fabsf(c));
  return ((c > 0.0F ? low : high) - own) + (c > 0.0F ? 0.5F : -0.5F) * (1.0F - fabsf(c)) * slope;
}

/// Moves a cell's dye along one axis. `volume` is how much fluid the cell holds afterwards.
__device__ inline void sweep_dye(Grid fine, Index i, Index step, float c_in, float c_out, float volume,
                                 float kept, GLOBAL_MEM const float* dye,
                                 GLOBAL_MEM float* __restrict__ moved) {
  const float per_volume = 1.0F / volume;
  UNROLL
  for (int plane = 0; plane < DYE_PLANES; ++plane) {
    GLOBAL_MEM const float* q = dye + plane * fine.plane_size + i;
    const float own = q[0];
    const float change =
        c_in * dye_through_face(q - step, step, c_in, own) - c_out * dye_through_face(q, step, c_out, own);
    const float lowest = min_of(own, min_of(q[-step], q[step]));
    const float highest = max_of(own, max_of(q[-step], q[step]));
    moved[plane * fine.plane_size + i] = kept * min_of(max_of(own + change * per_volume, lowest), highest);
  }
}

/// The flow along x alone squeezes a cell's fluid, and the flow along y then restores it. Allowing for that
/// keeps even dye even, and conserves its total.
__device__ inline void move_dye_along_x(ThreadIndex thread, Grid fine, const float* courant, const float* dye,
                                        float* moved) {
  const Index i = cell_index(fine, thread.x, thread.y);
  const float volume = max_of(1.0F + courant[i] - courant[i + 1], 0.01F);
  sweep_dye(fine, i, 1, courant[i], courant[i + 1], volume, 1.0F, dye, moved);
}

/// This also lets the dye fade.
__device__ inline void move_dye_along_y(ThreadIndex thread, Grid fine, float fade_rate, const float* dye_dt,
                                        const float* courant, const float* dye, float* moved) {
  const Index i = cell_index(fine, thread.x, thread.y);
  GLOBAL_MEM const float* c = courant + fine.plane_size + i;
  const float fade = fade_rate * *dye_dt;
  sweep_dye(fine, i, fine.pitch, c[0], c[fine.pitch], 1.0F, 1.0F / (1.0F + fade + 0.5F * fade * fade), dye,
            moved);
}

/// The ghosts of an open or a fixed side keep the dye that they began with. The first thread also takes
/// `counted` off the steps that are left, which saves a launch.
__device__ inline void fill_dye_ghosts(ThreadIndex thread, Grid fine, Boundaries sides, int counted,
                                       float* dye, int* dye_steps_left) {
  for (int plane = 0; plane < DYE_PLANES; ++plane)
    fill_scalar_ghosts(thread, fine, sides, dye + plane * fine.plane_size);
  if (thread.x == 0 && thread.y == 0) *dye_steps_left -= counted;
}

__device__ inline void add_dye(ThreadIndex thread, Grid fine, Nozzle nozzle, float amount, const Clock* clock,
                               float* dye) {
  const int x = nozzle.first_x + thread.x;
  const int y = nozzle.first_y + thread.y;
  const float weight = nozzle_weight(nozzle, clock->step.dt, (float)x, (float)y);
  GLOBAL_MEM float* cell = dye + cell_index(fine, x, y);
  cell[0] += weight * (amount - cell[0]);
  cell[fine.plane_size] += weight * (amount * cosf(nozzle.hue) - cell[fine.plane_size]);
  cell[2 * fine.plane_size] += weight * (amount * sinf(nozzle.hue) - cell[2 * fine.plane_size]);
}
