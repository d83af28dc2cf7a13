// Runs one simplex in each thread. It is compiled at run time, with STATE_WORDS set to the number of words
// that the host has allocated for each.
#pragma once

#include "compute/simulations/minimise/problem/objective_kernels.h"
#include "compute/simulations/minimise/simplex/restart_kernels.h"

/// OpenCL C has no static_assert, but an array of negative size fails to compile.
typedef char StateSizeCheck[sizeof(SimplexState) == 4 * STATE_WORDS ? 1 : -1];

/// Advances the simplexes from index `first` on by `rounds` evaluations. Simplex 0 has the number
/// `first_number`. Each stays in registers until the end of the launch.
__device__ inline void advance_simplexes(ThreadIndex thread, StartRules rules, int first, int first_number,
                                         int is_new, int rounds, const SimplexConfig* config,
                                         const float* constants, SimplexState* states, float* positions,
                                         float* values, unsigned* counts) {
  const int index = first + thread.x;
  if (!is_new && states[index].simplex.stage == SIMPLEX_FINISHED) return;
  SimplexState state;
  if (is_new) {
    init_state(&state, config, rules, DIMENSION, first_number + index);
  } else {
    state = states[index];
  }
  int round = 0;
  for (; round < rounds && state.simplex.stage != SIMPLEX_FINISHED; ++round) {
    float point[DIMENSION];
    for (int axis = 0; axis < DIMENSION; ++axis) {
      const float position = trial_position(&state.simplex, config, axis);
      point[axis] = (rules.logarithmic >> axis) & 1 ? exp10(position) : position;
    }
    const float value = objective(point, constants);
    advance_state(&state, config, rules, DIMENSION, first_number + index,
                  is_usable(value) ? value : infinity());
  }
  states[index] = state;
  values[index] = best_value_so_far(&state);
  for (int axis = 0; axis < DIMENSION; ++axis)
    positions[(Index)index * DIMENSION + axis] = best_position_so_far(&state, config, axis);
  atomic_add_64(counts + EVALUATION_COUNT, round);
  if (state.simplex.stage == SIMPLEX_FINISHED) atomicAdd(counts + FINISHED_COUNT, 1U);
}
