// Time lives on the device. Each step's length comes from the step before, and if the host had to
// read that, the GPU would sit idle between steps.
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
  float least_speed_x, least_speed_y;  ///< See central_upwind.
  int failed;  ///< An earlier step has. Stages then change nothing, so that the evidence stays.
} Step;

typedef struct {
  Time pause;  ///< No step starts at or after this time.
  Time end;    ///< No step goes past this one.
  float cfl;
  float least_rate;  ///< Keeps the step finite when nothing moves.
  float
      blur;  ///< Lax–Friedrichs has waves of this many cells a step: one over the dimension. Otherwise zero.
} ClockRules;

typedef struct {
  Time began, time;  ///< The start and the end of the step under way.
  Step step;
  float stable_dt;  ///< Before any shortening.
  float longest_dt;
  int steps;       ///< Since the host last cleared it.
  int landed;      ///< On the end time.
  unsigned count;  ///< Of all steps. It may wrap.
  ClockRules rules;
} Clock;

/// `fastest` holds the bits of the largest (|u| + c)/dx or (|v| + c)/dy on the grid. Positive floats order
/// as their bits do, with NaN above all: so one bad cell cannot go unnoticed.
__device__ inline int is_physical(unsigned fastest) { return fastest < __float_as_uint(infinity()); }

__device__ inline float stable_step(ClockRules rules, unsigned fastest) {
  return rules.cfl / max_of(__uint_as_float(fastest), rules.least_rate);
}

/// A run whose step has all but vanished would never end.
__device__ inline int can_go_on(Clock clock, unsigned fastest) {
  return !clock.step.failed && is_physical(fastest) &&
         stable_step(clock.rules, fastest) > 1e-8F * clock.longest_dt;
}

/// Starts a step. Once there is a reason to stop, steps that are already queued get dt = 0, and change
/// nothing.
__device__ inline void start_step(ThreadIndex thread, Grid grid, unsigned* fastest, Clock* clock) {
  (void)thread;
  Clock now = *clock;
  const ClockRules rules = now.rules;
  const float remaining = time_between(now.time, rules.end);
  now.step.dt = 0.0F;
  now.step.failed = !can_go_on(now, *fastest);
  if (!now.step.failed) {
    now.stable_dt = stable_step(rules, *fastest);
    now.longest_dt = max_of(now.longest_dt, now.stable_dt);
    if (!now.landed && time_between(now.time, rules.pause) > 0.0F) {
      *fastest = 0;
      now.landed = now.stable_dt >= remaining;
      now.step.dt = now.landed ? max_of(remaining, 0.0F) : now.stable_dt;
      now.began = now.time;
      now.time = now.landed ? rules.end : time_after(now.time, now.step.dt);
      ++now.steps;
      ++now.count;
    }
  }
  now.step.dt_over_dx = now.step.dt * grid.inverse_dx;
  now.step.dt_over_dy = now.step.dt * grid.inverse_dy;
  now.step.least_speed_x = max_of(rules.blur / (now.stable_dt * grid.inverse_dx), 1e-15F);
  now.step.least_speed_y = max_of(rules.blur / (now.stable_dt * grid.inverse_dy), 1e-15F);
  *clock = now;
}

/// On a small grid every launch counts, and the first ghosts of a step do not depend on the clock.
__device__ inline void start_step_with_ghosts(ThreadIndex thread, Grid grid, Boundaries boundaries,
                                              float* state, unsigned* fastest, Clock* clock) {
  if (thread.y < (int)SIDES * GHOSTS) fill_ghosts(thread, grid, boundaries, state);
  if (thread.y == (int)SIDES * GHOSTS && thread.x == 0) start_step(thread, grid, fastest, clock);
}
