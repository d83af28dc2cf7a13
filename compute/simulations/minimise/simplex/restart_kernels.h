// Adds restarts to the Nelder–Mead simplex: it may start again elsewhere, and remembers its best point.
#pragma once

#include "compute/device/random_kernels.h"
#include "compute/simulations/minimise/simplex/nelder_mead_kernels.h"

/// Where simplexes start, and when they stop starting again.
typedef struct {
  unsigned seed;
  int patience;               ///< Stop when this many restarts in a row find nothing lower.
  float spread;               ///< Random starts lie in this central fraction of the bounds.
  int map_columns, map_rows;  ///< If not zero, first starts are the pixels of a map.
  int across, up;             ///< The axes of that map.
  unsigned logarithmic;       ///< One bit for each axis, set if it is a log axis.
} StartRules;

/// A simplex, and the best that its earlier attempts have found.
typedef struct {
  Simplex simplex;
  Real best[SIMPLEX_AXES], best_value;
  int attempts, failures;
} SimplexState;

/// Offsets in a device's buffer of counts. The count of evaluations takes two words.
enum { EVALUATION_COUNT = 0, FINISHED_COUNT = 2, SIMPLEX_COUNT_WORDS = 3 };

__device__ inline Real start_position(GLOBAL_MEM const SimplexConfig* config, StartRules rules, int number,
                                      int attempt, int axis) {
  const Real uniform = unit_random(random_bits(rules.seed, number, attempt * MAX_AXES + axis));
  Real fraction = 0.5F + (uniform - 0.5F) * rules.spread;
  if (rules.map_columns > 0 && attempt == 0) {
    if (axis != rules.across && axis != rules.up) return config->through[axis];
    const int pixel = axis == rules.across ? number % rules.map_columns : number / rules.map_columns;
    fraction = ((Real)pixel + 0.5F) / (Real)(axis == rules.across ? rules.map_columns : rules.map_rows);
  }
  return config->low[axis] + fraction * (config->high[axis] - config->low[axis]);
}

__device__ inline void begin_attempt(SimplexState* state, GLOBAL_MEM const SimplexConfig* config,
                                     StartRules rules, int dimension, int number) {
  for (int k = 0; k < dimension; ++k)
    state->simplex.trial[k] = start_position(config, rules, number, state->attempts, k);
  state->simplex.reentries = 0;
  state->simplex.is_confined = 0;
  init_simplex(&state->simplex, config, dimension);
}

__device__ inline void init_state(SimplexState* state, GLOBAL_MEM const SimplexConfig* config,
                                  StartRules rules, int dimension, int number) {
  for (int k = 0; k < dimension; ++k) state->best[k] = 0;
  state->best_value = infinity();
  state->attempts = 0;
  state->failures = 0;
  begin_attempt(state, config, rules, dimension, number);
}

/// Takes the function's value at the trial point. If that finishes the simplex, it restarts as the rules say.
__device__ inline void advance_state(SimplexState* state, GLOBAL_MEM const SimplexConfig* config,
                                     StartRules rules, int dimension, int number, Real value) {
  tell_value(&state->simplex, config, dimension, value);
  if (state->simplex.stage != SIMPLEX_FINISHED) return;
  const Real found = state->simplex.value[0];
  // The same minimum, or its mirror image, differs only in its last digits. That must not count as lower.
  const int is_lower = found + magnitude(found) / 100000 < state->best_value;
  state->failures = is_lower || state->attempts == 0 ? 0 : state->failures + 1;
  if (found < state->best_value) {
    state->best_value = found;
    for (int k = 0; k < dimension; ++k) state->best[k] = state->simplex.vertex[0][k];
  }
  ++state->attempts;
  if (state->failures < rules.patience) begin_attempt(state, config, rules, dimension, number);
}

/// The lowest value over all attempts, including the current one.
__device__ inline Real best_value_so_far(const SimplexState* state) {
  return state->best_value < state->simplex.value[0] ? state->best_value : state->simplex.value[0];
}
__device__ inline Real best_position_so_far(const SimplexState* state, GLOBAL_MEM const SimplexConfig* config,
                                            int axis) {
  return clamp_to_bounds(
      config, axis,
      state->best_value < state->simplex.value[0] ? state->best[axis] : state->simplex.vertex[0][axis]);
}
