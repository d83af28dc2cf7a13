// A seeker is a simplex that may start again, and remembers the best that it has found.
#pragma once

#include "compute/device/random_kernels.h"
#include "compute/simulations/minimise/simplex/simplex_kernels.h"

typedef struct {
  unsigned seed;
  int patience;  ///< It stops when this many starts in a row, after the first, find nothing lower.
  float spread;  ///< Random starts lie in this share of the bounds, about their middle.
  int map_columns, map_rows;  ///< If not zero, first starts are the pixels of a map of these two axes.
  int across, up;
  unsigned logarithmic;  ///< A bit for each axis.
} SeekerRules;

typedef struct {
  Simplex simplex;
  Real best[SIMPLEX_AXES], best_value;
  int attempts, failures;
} Seeker;

/// Places in a device's buffer of counts.
enum { SEEKER_EVALUATIONS = 0, SEEKERS_FINISHED = 2, SEEKER_COUNT_WORDS = 3 };

__device__ inline Real start_place(GLOBAL_MEM const Arena* arena, SeekerRules rules, int number, int attempt,
                                   int axis) {
  const Real chance = unit_random(random_bits(rules.seed, number, attempt * MOST_AXES + axis));
  Real fraction = 0.5F + (chance - 0.5F) * rules.spread;
  if (rules.map_columns > 0 && attempt == 0) {
    if (axis != rules.across && axis != rules.up) return arena->through[axis];
    const int pixel = axis == rules.across ? number % rules.map_columns : number / rules.map_columns;
    fraction = ((Real)pixel + 0.5F) / (Real)(axis == rules.across ? rules.map_columns : rules.map_rows);
  }
  return arena->low[axis] + fraction * (arena->high[axis] - arena->low[axis]);
}

__device__ inline void begin_attempt(Seeker* seeker, GLOBAL_MEM const Arena* arena, SeekerRules rules,
                                     int dimension, int number) {
  for (int k = 0; k < dimension; ++k)
    seeker->simplex.trial[k] = start_place(arena, rules, number, seeker->attempts, k);
  seeker->simplex.returns = 0;
  seeker->simplex.is_confined = 0;
  spread(&seeker->simplex, arena, dimension);
}

__device__ inline void begin_seeker(Seeker* seeker, GLOBAL_MEM const Arena* arena, SeekerRules rules,
                                    int dimension, int number) {
  for (int k = 0; k < dimension; ++k) seeker->best[k] = 0;
  seeker->best_value = infinity();
  seeker->attempts = 0;
  seeker->failures = 0;
  begin_attempt(seeker, arena, rules, dimension, number);
}

/// Takes the function's value at its simplex's wanted place.
__device__ inline void seek(Seeker* seeker, GLOBAL_MEM const Arena* arena, SeekerRules rules, int dimension,
                            int number, Real value) {
  take_value(&seeker->simplex, arena, dimension, value);
  if (seeker->simplex.stage != SIMPLEX_FINISHED) return;
  const Real found = seeker->simplex.value[0];
  // The same minimum again, or its mirror image, differs in its last digits and is no success.
  const int is_lower = found + magnitude(found) / 100000 < seeker->best_value;
  seeker->failures = is_lower || seeker->attempts == 0 ? 0 : seeker->failures + 1;
  if (found < seeker->best_value) {
    seeker->best_value = found;
    for (int k = 0; k < dimension; ++k) seeker->best[k] = seeker->simplex.vertex[0][k];
  }
  ++seeker->attempts;
  if (seeker->failures < rules.patience) begin_attempt(seeker, arena, rules, dimension, number);
}

/// Its lowest value so far, and the place of that.
__device__ inline Real standing_value(const Seeker* seeker) {
  return seeker->best_value < seeker->simplex.value[0] ? seeker->best_value : seeker->simplex.value[0];
}
__device__ inline Real standing_place(const Seeker* seeker, GLOBAL_MEM const Arena* arena, int axis) {
  return inside(
      arena, axis,
      seeker->best_value < seeker->simplex.value[0] ? seeker->best[axis] : seeker->simplex.vertex[0][axis]);
}
