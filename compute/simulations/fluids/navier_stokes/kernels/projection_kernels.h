// The projection, which makes a velocity free of divergence. It solves −∇²φ = −∇·u, and subtracts ∇φ. That
// is what the pressure does over a step, so φ/dt is the amount by which the last step's pressure was off.
#pragma once

#include "compute/numerics/multigrid/conjugate_gradient_kernels.h"
#include "compute/simulations/fluids/navier_stokes/kernels/momentum_kernels.h"

__device__ inline float divergence_at(Grid grid, GLOBAL_MEM const float* velocity, Index i) {
  GLOBAL_MEM const float* v = velocity + grid.plane_size;
  return (velocity[i + 1] - velocity[i]) * grid.inverse_dx + (v[i + grid.pitch] - v[i]) * grid.inverse_dy;
}

/// A face between two cells joins them unless it is held. On an open side the pressure is zero, half a cell
/// away.
__device__ inline void pressure_weights(ThreadIndex thread, Fluid fluid, GridLevel level,
                                        const float* wall_damping, float* weights) {
  const Grid grid = fluid.grid;
  GLOBAL_MEM const float* u = wall_damping + cell_index(grid, thread.x, thread.y);
  GLOBAL_MEM const float* v = u + grid.plane_size;
  const float along_x = grid.inverse_dx * grid.inverse_dx;
  const float along_y = grid.inverse_dy * grid.inverse_dy;
  const Compass face = {is_held(u[0]) ? 0.0F : along_x, is_held(u[1]) ? 0.0F : along_x,
                        is_held(v[0]) ? 0.0F : along_y, is_held(v[grid.pitch]) ? 0.0F : along_y};
  const Compass open = {(float)(thread.x == 0 && level.is_grounded[SIDE_LEFT]),
                        (float)(thread.x == grid.columns - 1 && level.is_grounded[SIDE_RIGHT]),
                        (float)(thread.y == 0 && level.is_grounded[SIDE_BOTTOM]),
                        (float)(thread.y == grid.rows - 1 && level.is_grounded[SIDE_TOP])};
  weights[level_index(level, WEIGHT_EAST, thread.x, thread.y)] =
      grid.columns > 1 ? (1.0F - open.east) * face.east : 0.0F;
  weights[level_index(level, WEIGHT_NORTH, thread.x, thread.y)] =
      grid.rows > 1 ? (1.0F - open.north) * face.north : 0.0F;
  weights[level_index(level, WEIGHT_GROUND, thread.x, thread.y)] =
      2.0F *
      (open.west * face.west + open.east * face.east + open.south * face.south + open.north * face.north);
}

/// From φ = 0. The residual is always minus the divergence that would be left.
__device__ inline void start_projection(ThreadIndex thread, Grid grid, GridLevel level,
                                        const Segment* segments, const float* weights, const float* velocity,
                                        float* __restrict__ residual, float* __restrict__ phi) {
  UNROLL
  for (int row = 0; row < SEGMENT_ROWS; ++row) {
    const Segment cell = cell_of(thread, segments, row);
    const float divergence =
        divergence_at(grid, velocity, cell_index(grid, cell.x, clamp_index(cell.y, grid.rows)));
    residual[index_of_cell(level, cell)] =
        matrix_row(level, weights, cell.x, cell.y).diagonal > 0.0F ? -divergence : 0.0F;
    phi[index_of_cell(level, cell)] = 0.0F;
  }
}

/// What the kernels of a step tell one another, and the host.
typedef struct {
  float crossing_rate;  ///< The largest |u|/dx + |v|/dy, which is also the scale of the velocity's gradients.
  float divergence;     ///< What the projection left, as a fraction of that rate.
} FlowScales;

/// The first iteration is always taken: a divergence that is small in every cell can still add up to a flow,
/// across many cells.
__device__ inline void begin_iterating(ThreadIndex thread, int* goes_on) { goes_on[thread.x] = 1; }

/// Decides whether to iterate again.
__device__ inline void test_divergence(ThreadIndex thread, float tolerance, int max_iterations,
                                       const Partial* residual, const IterationState* state,
                                       FlowScales* scales, int* goes_on) {
  (void)thread;
  scales->divergence = total_of(residual).largest / scales->crossing_rate;
  *goes_on = scales->divergence > tolerance && state->iterations < max_iterations && state->alpha > 0.0F;
}

/// In a closed region only differences of pressure mean anything. Each is measured from one cell of its
/// region, its `anchor`, or it would drift. In an open region the anchor is a cell of padding, which holds
/// zero.
__device__ inline void anchor_correction(ThreadIndex thread, Grid grid, GridLevel level, const int* anchors,
                                         const float* phi, float* correction) {
  correction[cell_index(grid, thread.x, thread.y)] =
      phi[level_index(level, 0, thread.x, thread.y)] - phi[anchors[field_index(grid, thread)]];
}

__device__ inline void fill_pressure_ghosts(ThreadIndex thread, Fluid fluid, float* pressure) {
  const Ghost ghost = ghost_of(thread, fluid.grid, fluid.sides);
  if (ghost.exists)
    pressure[ghost.index] = (ghost.kind == BOUNDARY_OPEN ? -1.0F : 1.0F) * pressure[ghost.source];
}

/// The launch covers one layer of ghost cells too. A step that was cut short to land on the end time still
/// divides by the full step, or the divergence that the step before had left would swamp the pressure.
__device__ inline void subtract_gradient(ThreadIndex thread, Grid grid, float feeds_pressure,
                                         const Clock* clock, const float* wall_damping,
                                         const float* correction, float* velocity, float* pressure) {
  const Index u = cell_index(grid, thread.x - 1, thread.y - 1);
  const Index v = u + grid.plane_size;
  const float phi = correction[u];
  velocity[u] -= (is_held(wall_damping[u]) ? 0.0F : grid.inverse_dx) * (phi - correction[u - 1]);
  velocity[v] -= (is_held(wall_damping[v]) ? 0.0F : grid.inverse_dy) * (phi - correction[u - grid.pitch]);
  pressure[u] += phi * (feeds_pressure / max_of(clock->stable_dt, 1e-30F));
}
