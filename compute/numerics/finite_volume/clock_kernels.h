// The simulation's clock, which lives on the device. Each time step depends on the wave speeds after the step
// before. If the host had to read those, the GPU would sit idle between steps.
#pragma once

#include "compute/numerics/grid_kernels.h"

/// A time as the sum of two floats: one float alone would stop advancing after 2²⁴ steps.
typedef struct {
  float high, low;
} Time;

__device__ inline float time_between(Time from, Time to) {
  return (to.high - from.high) + (to.low - from.low);
}

/// Knuth's two-sum recovers exactly what the float addition rounds away.
__device__ inline Time time_after(Time time, float dt) {
  const float sum = time.high + dt;
  const float from_dt = sum - time.high;
  const float lost = (time.high - (sum - from_dt)) + (dt - from_dt) + time.low;
  const float high = sum + lost;
  const Time later = {high, lost - (high - sum)};
  return later;
}

/// What a stage needs to know of its step.
typedef struct {
  float dt, dt_over_dx, dt_over_dy;
  float min_speed_x, min_speed_y;  ///< Lower bounds on the wave speeds; see central_upwind.
  /// Set once a step has blown up. Stages then change nothing, so that the bad cell can still be found.
  int failed;
} Step;

/// How the host wants the time steps of a batch to be chosen.
typedef struct {
  Time pause;  ///< No step starts at or after this time.
  Time end;    ///< No step goes past this one.
  float cfl;
  float min_rate;  ///< Keeps the step finite when nothing moves.
  /// Lax–Friedrichs assumes waves that cross this many cells in a step: 1/2 in 2D, and 1/3 in 3D. It is zero
  /// for the other schemes.
  float lax_friedrichs_courant;
} ClockRules;

typedef struct {
  Time step_start, time;  ///< The start and the end of the step under way.
  Step step;
  float stable_dt;  ///< The CFL step, before it is shortened to reach the end time.
  float longest_dt;
  int steps;        ///< Steps taken in this batch.
  int reached_end;  ///< Whether the last step ended exactly at the end time.
  unsigned count;   ///< Steps taken in the whole run. It may wrap round.
  ClockRules rules;
} Clock;

/// `max_rate` holds the bits of the largest (|u| + c)/dx or (|v| + c)/dy on the grid. Positive floats sort as
/// their bits do, with NaN above all, so one bad cell cannot go unnoticed.
__device__ inline int is_finite_rate(unsigned max_rate) { return max_rate < __float_as_uint(infinity()); }

__device__ inline float stable_step(ClockRules rules, unsigned max_rate) {
  return rules.cfl / max_of(__uint_as_float(max_rate), rules.min_rate);
}

/// A run also stops when its time step has all but vanished, since it would never end.
__device__ inline int can_continue(Clock clock, unsigned max_rate) {
  return !clock.step.failed && is_finite_rate(max_rate) &&
         stable_step(clock.rules, max_rate) > 1e-8F * clock.longest_dt;
}

/// Chooses the next time step, in one thread. Once there is a reason to stop, the steps that are already
/// queued get dt = 0, and change nothing.
__device__ inline void start_step(ThreadIndex thread, Grid grid, unsigned* max_rate, Clock* clock) {
  (void)thread;
  Clock now = *clock;
  const ClockRules rules = now.rules;
  const float remaining = time_between(now.time, rules.end);
  now.step.dt = 0.0F;
  now.step.failed = !can_continue(now, *max_rate);
  if (!now.step.failed) {
    now.stable_dt = stable_step(rules, *max_rate);
    now.longest_dt = max_of(now.longest_dt, now.stable_dt);
    if (!now.reached_end && time_between(now.time, rules.pause) > 0.0F) {
      *max_rate = 0;
      now.reached_end = now.stable_dt >= remaining;
      now.step.dt = now.reached_end ? max_of(remaining, 0.0F) : now.stable_dt;
      now.step_start = now.time;
      now.time = now.reached_end ? rules.end : time_after(now.time, now.step.dt);
      ++now.steps;
      ++now.count;
    }
  }
  now.step.dt_over_dx = now.step.dt * grid.inverse_dx;
  now.step.dt_over_dy = now.step.dt * grid.inverse_dy;
  now.step.min_speed_x = max_of(rules.lax_friedrichs_courant / (now.stable_dt * grid.inverse_dx), 1e-15F);
  now.step.min_speed_y = max_of(rules.lax_friedrichs_courant / (now.stable_dt * grid.inverse_dy), 1e-15F);
  *clock = now;
}

/// Starts a step and fills its ghost cells in one launch, since on a small grid every launch counts. The
/// ghost cells do not depend on the clock.
__device__ inline void start_step_with_ghosts(ThreadIndex thread, Grid grid, Boundaries boundaries,
                                              float* state, unsigned* max_rate, Clock* clock) {
  if (thread.y < (int)SIDES * GHOST_LAYERS) fill_ghosts(thread, grid, boundaries, state);
  if (thread.y == (int)SIDES * GHOST_LAYERS && thread.x == 0) start_step(thread, grid, max_rate, clock);
}
