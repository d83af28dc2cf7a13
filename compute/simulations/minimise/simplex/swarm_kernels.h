// A seeker to an item, compiled at run time. The host has made room for SEEKER_WORDS words for each.
#pragma once

#include "compute/simulations/minimise/objective_kernels.h"
#include "compute/simulations/minimise/simplex/seeker_kernels.h"

typedef char SeekerFits[sizeof(Seeker) == 4 * SEEKER_WORDS ? 1 : -1];

/// Items take the seekers from `first` on, which are numbered from `first_number`, through `rounds`
/// evaluations. Meanwhile each lives in registers.
__device__ inline void move_seekers(ThreadIndex thread, SeekerRules rules, int first, int first_number,
                                    int is_new, int rounds, const Arena* arena, const float* constants,
                                    Seeker* seekers, float* places, float* values, unsigned* counts) {
  const int own = first + thread.x;
  if (!is_new && seekers[own].simplex.stage == SIMPLEX_FINISHED) return;
  Seeker seeker;
  if (is_new) {
    begin_seeker(&seeker, arena, rules, DIMENSION, first_number + own);
  } else {
    seeker = seekers[own];
  }
  int round = 0;
  for (; round < rounds && seeker.simplex.stage != SIMPLEX_FINISHED; ++round) {
    float point[DIMENSION];
    for (int axis = 0; axis < DIMENSION; ++axis) {
      const float place = wanted_place(&seeker.simplex, arena, axis);
      point[axis] = (rules.logarithmic >> axis) & 1 ? exp10(place) : place;
    }
    const float value = objective(point, constants);
    seek(&seeker, arena, rules, DIMENSION, first_number + own, is_usable(value) ? value : infinity());
  }
  seekers[own] = seeker;
  values[own] = standing_value(&seeker);
  for (int axis = 0; axis < DIMENSION; ++axis)
    places[(Index)own * DIMENSION + axis] = standing_place(&seeker, arena, axis);
  atomic_add_64(counts + SEEKER_EVALUATIONS, round);
  if (seeker.simplex.stage == SIMPLEX_FINISHED) atomicAdd(counts + SEEKERS_FINISHED, 1U);
}
