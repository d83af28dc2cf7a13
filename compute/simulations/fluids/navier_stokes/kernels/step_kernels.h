// What a step does besides moving the fluid: it measures the flow, records the forces, and chooses the next
// step. All of that happens on the device, so a batch of steps is a single launch of a CUDA graph.
#pragma once

#include "compute/simulations/fluids/navier_stokes/kernels/projection_kernels.h"

enum { ROWS_PER_RATE = 8 };

/// The sum is there to carry a NaN, which a maximum would drop.
__device__ inline void crossing_rate_terms(ThreadIndex thread, Grid grid, const float* velocity,
                                           Partial* terms) {
  Partial total = {0.0F, 0.0F};
  UNROLL
  for (int k = 0; k < ROWS_PER_RATE; ++k) {
    const int y = thread.y * ROWS_PER_RATE + k;
    GLOBAL_MEM const float* u = velocity + cell_index(grid, thread.x, y * (y < grid.rows));
    GLOBAL_MEM const float* v = u + grid.plane_size;
    total.sum += u[0] + v[0];
    total.largest = max_of(total.largest, max_of(fabsf(u[0]), fabsf(u[1])) * grid.inverse_dx +
                                              max_of(fabsf(v[0]), fabsf(v[grid.pitch])) * grid.inverse_dy);
  }
  store_partial(terms + field_index(grid, thread), total);
}

/// The scheme is stable while a step times this rate is under 1. A step may carry the flow 1.6 cells with
/// central differences, and 1.2 with upwinding. Diffusion's limit is 2.5, and a mixture lies between.
/// `driven_rate` is the speed that a lid or a jet is about to bring.
__device__ inline void set_max_rate(ThreadIndex thread, Fluid fluid, float driven_rate, const Partial* rates,
                                    FlowScales* scales, unsigned* max_rate) {
  (void)thread;
  const Grid grid = fluid.grid;
  const Partial total = total_of(rates);
  scales->crossing_rate = max_of(total.largest, driven_rate);
  const float diffusion =
      4.0F * fluid.viscosity * (grid.inverse_dx * grid.inverse_dx + grid.inverse_dy * grid.inverse_dy);
  const float widest = min_of(grid.inverse_dx, grid.inverse_dy);
  const float courant = 1.6F - 0.4F * upwind_fraction(fluid, scales->crossing_rate / widest, widest);
  const int is_finite = is_finite_rate(__float_as_uint(total.sum) & 0x7FFFFFFFU);
  *max_rate =
      __float_as_uint(is_finite ? scales->crossing_rate / courant + diffusion / 2.5F : not_a_number());
}

/// The force on the obstacles is the momentum that they take from the fluid: all that flows into a face that
/// they hold, and what their damping takes from a face beside them. `faces` lists both kinds.
__device__ inline void wall_force_terms(ThreadIndex thread, Fluid fluid, int axis, const int* faces,
                                        const float* wall_damping, const float* velocity,
                                        const float* pressure, Partial* terms) {
  const Index cell = faces[thread.x];
  const Index i = axis * fluid.grid.plane_size + cell;
  const Partial term = {is_held(wall_damping[i]) ? acceleration_at(fluid, axis, cell, velocity, pressure)
                                                 : fluid.viscosity * wall_damping[i] * velocity[i],
                        0.0F};
  terms[thread.x] = term;
}

typedef struct {
  Time time;
  float drag, lift;
  float divergence;
  int iterations;
} StepRecord;

/// The host reads the records once the whole batch is done.
__device__ inline void record_step(ThreadIndex thread, const Clock* clock, const Partial* drag,
                                   const Partial* lift, const FlowScales* scales,
                                   const IterationState* projection, StepRecord* records) {
  (void)thread;
  const StepRecord record = {clock->time, total_of(drag).sum, total_of(lift).sum, scales->divergence,
                             projection->iterations};
  records[clock->steps - 1] = record;
}

/// Counts off the steps that have `finished`, and starts another if the batch and the clock allow one.
__device__ inline void start_next_step(ThreadIndex thread, Grid grid, int finished, unsigned* max_rate,
                                       Clock* clock, int* steps_left) {
  *steps_left -= finished;
  if (*steps_left == 0) return;
  const int before = clock->steps;
  start_step(thread, grid, max_rate, clock);
  if (clock->steps == before) *steps_left = 0;
}

/// A round patch in which the fluid is drawn towards a velocity, or dyed. Lengths are in the grid's cells.
typedef struct {
  Footprint footprint;
  int first_x, first_y;  ///< The corner of the box that the launch covers.
  float speed, angle;    ///< Angles are in radians, anticlockwise from the x axis.
  float swing, period;   ///< The angle swings this far to each side, and back within the period.
  float hue;
  float strength;  ///< The fraction of the way that its centre goes at once.
  float rate;      ///< A jet adds this fraction for each unit of time.
} Nozzle;

__device__ inline float nozzle_weight(Nozzle nozzle, float dt, float x, float y) {
  Footprint shifted = nozzle.footprint;
  shifted.x -= x;
  shifted.y -= y;
  return footprint_weight(shifted, 0, 0) * min_of(nozzle.strength + nozzle.rate * dt, 1.0F);
}

/// On a periodic axis the last face is the first one again, so it must get the same push.
__device__ inline void push_fluid(ThreadIndex thread, Fluid fluid, Nozzle nozzle, const Clock* clock,
                                  const float* wall_damping, float* velocity) {
  const Grid grid = fluid.grid;
  const int x = nozzle.first_x + thread.x;
  const int y = nozzle.first_y + thread.y;
  const float cycles = clock->time.high / nozzle.period;
  const float angle = nozzle.angle + nozzle.swing * sinf(6.2831853F * (cycles - rintf(cycles)));
  const Index u = cell_index(grid, x, y);
  const Index v = u + grid.plane_size;
  if (!is_held(wall_damping[u])) {
    velocity[u] += nozzle_weight(nozzle, clock->step.dt, (float)x - 0.5F, (float)y) *
                   (nozzle.speed * cosf(angle) - velocity[u]);
    if (x == 0 && fluid.sides.kind[SIDE_LEFT] == BOUNDARY_PERIODIC) velocity[u + grid.columns] = velocity[u];
  }
  if (!is_held(wall_damping[v])) {
    velocity[v] += nozzle_weight(nozzle, clock->step.dt, (float)x, (float)y - 0.5F) *
                   (nozzle.speed * sinf(angle) - velocity[v]);
    if (y == 0 && fluid.sides.kind[SIDE_BOTTOM] == BOUNDARY_PERIODIC)
      velocity[v + (Index)grid.rows * grid.pitch] = velocity[v];
  }
}
