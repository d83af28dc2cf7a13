// Nelder and Mead's downhill simplex: dimension + 1 vertices that move by reflection, expansion, contraction
// and shrinking.
//
// It has an ask-and-tell interface, and never calls the function itself. The caller asks for
// trial_position(), and gives the value there to tell_value(). So on a GPU, threads whose simplexes are
// making different moves still evaluate the function together, and only this bookkeeping diverges.
#pragma once

#include "compute/simulations/minimise/problem/values_kernels.h"

// A device compiles this in float32, for one dimension. The host compiles it in double, for any.
#ifdef DIMENSION
typedef float Real;
enum { SIMPLEX_AXES = DIMENSION };
#else
typedef double Real;
enum { SIMPLEX_AXES = MAX_AXES };
#endif

/// A simplex's stage says what its trial point is for.
enum { TRY_VERTEX, TRY_REFLECTION, TRY_EXPANSION, TRY_CONTRACTION, TRY_SHRUNK_VERTEX, SIMPLEX_FINISHED };

enum { MAX_MOVES = 5000, MAX_REENTRIES = 3 };

/// The bounds, first step and stopping rule, which all the simplexes of a batch share.
typedef struct {
  Real low[MAX_AXES], high[MAX_AXES];
  Real step[MAX_AXES];       ///< The size of a new simplex.
  Real tolerance[MAX_AXES];  ///< The size of a finished simplex.
  Real through[MAX_AXES];    ///< A point in the plane of a map of starts.
  /// If not zero, a finished simplex's values must also agree to this fraction. Then wide bounds cost no
  /// precision.
  Real flatness;
} SimplexConfig;

/// At first a simplex ignores the bounds, as the classic method does. If it ends outside them or runs away,
/// it re-enters at the nearest point inside, and is then confined.
typedef struct {
  Real vertex[SIMPLEX_AXES + 1][SIMPLEX_AXES];  ///< Between moves, the lowest is first.
  Real value[SIMPLEX_AXES + 1];
  Real trial[SIMPLEX_AXES];
  int stage, next_vertex;
  int moves, reentries, is_confined;
} Simplex;

__device__ inline Real magnitude(Real a) { return a < 0 ? -a : a; }

__device__ inline Real clamp_to_bounds(GLOBAL_MEM const SimplexConfig* config, int axis, Real position) {
  return position < config->low[axis] ? config->low[axis]
                                      : (position > config->high[axis] ? config->high[axis] : position);
}

/// How far a point is outside the bounds, as a fraction of their width.
__device__ inline Real distance_outside(GLOBAL_MEM const SimplexConfig* config, int dimension,
                                        const Real* point) {
  Real largest = 0;
  for (int k = 0; k < dimension; ++k) {
    const Real fraction =
        magnitude(point[k] - clamp_to_bounds(config, k, point[k])) / (config->high[k] - config->low[k]);
    largest = fraction > largest ? fraction : largest;
  }
  return largest;
}

/// Where the caller should evaluate the function next.
__device__ inline Real trial_position(const Simplex* simplex, GLOBAL_MEM const SimplexConfig* config,
                                      int axis) {
  return simplex->is_confined ? clamp_to_bounds(config, axis, simplex->trial[axis]) : simplex->trial[axis];
}

/// Makes a new simplex, with one vertex at the trial point and another a step along each axis.
__device__ inline void init_simplex(Simplex* simplex, GLOBAL_MEM const SimplexConfig* config, int dimension) {
  for (int i = 0; i <= dimension; ++i) {
    simplex->value[i] = infinity();
    for (int k = 0; k < dimension; ++k) {
      const Real step = simplex->reentries > 0 ? (config->high[k] - config->low[k]) / 100 : config->step[k];
      const int has_room = !simplex->is_confined || simplex->trial[k] + step <= config->high[k];
      simplex->vertex[i][k] = simplex->trial[k] + (i != k + 1 ? 0 : (has_room ? step : -step));
    }
  }
  simplex->stage = TRY_VERTEX;
  simplex->next_vertex = 0;
  simplex->moves = 0;
}

/// Puts the trial point on the line from the centroid of the better vertices through the worst. `coefficient`
/// is 0 at the centroid, and 1 at the worst vertex.
__device__ inline void set_trial(Simplex* simplex, int dimension, int stage, Real coefficient) {
  for (int k = 0; k < dimension; ++k) {
    Real centroid = 0;
    for (int i = 0; i < dimension; ++i) centroid += simplex->vertex[i][k];
    centroid /= (Real)dimension;
    simplex->trial[k] = centroid + coefficient * (simplex->vertex[dimension][k] - centroid);
  }
  simplex->stage = stage;
}

/// Takes the value of a new or shrunk vertex, and returns whether another is still to be evaluated. It loops
/// over every vertex, since a variable index would move the array out of registers.
__device__ inline int tell_vertex_value(Simplex* simplex, int dimension, Real value) {
  const int taken = simplex->next_vertex++;
  for (int i = 0; i <= dimension; ++i) {
    simplex->value[i] = i == taken ? value : simplex->value[i];
    for (int k = 0; k < dimension; ++k)
      simplex->trial[k] = i == taken + 1 ? simplex->vertex[i][k] : simplex->trial[k];
  }
  return taken < dimension;
}

/// A bubble sort, lowest first. One pass is enough if only the last vertex has changed.
__device__ inline void sort_vertices(Simplex* simplex, int dimension, int passes) {
  for (; passes > 0; --passes) {
    for (int i = dimension; i > 0; --i) {
      if (!(simplex->value[i] < simplex->value[i - 1])) continue;
      const Real value = simplex->value[i];
      simplex->value[i] = simplex->value[i - 1];
      simplex->value[i - 1] = value;
      for (int k = 0; k < dimension; ++k) {
        const Real position = simplex->vertex[i][k];
        simplex->vertex[i][k] = simplex->vertex[i - 1][k];
        simplex->vertex[i - 1][k] = position;
      }
    }
  }
}

__device__ inline int has_converged(const Simplex* simplex, GLOBAL_MEM const SimplexConfig* config,
                                    int dimension) {
  const int is_flat = config->flatness == 0 || simplex->value[dimension] - simplex->value[0] <=
                                                   config->flatness * magnitude(simplex->value[0]);
  int is_small = 1;
  for (int k = 0; k < dimension; ++k) {
    // At a minimum of zero, the values never agree to a fraction. The simplex then shrinks until it runs out
    // of digits.
    const Real size = is_flat ? config->tolerance[k]
                              : 1e-9F * config->tolerance[k] + 1e-15F * magnitude(simplex->vertex[0][k]);
    for (int i = 1; i <= dimension; ++i)
      is_small &= magnitude(simplex->vertex[i][k] - simplex->vertex[0][k]) < size;
  }
  return is_small;
}

__device__ inline void begin_move(Simplex* simplex, GLOBAL_MEM const SimplexConfig* config, int dimension) {
  if (++simplex->moves < MAX_MOVES && !has_converged(simplex, config, dimension) &&
      distance_outside(config, dimension, simplex->vertex[0]) < 1) {
    set_trial(simplex, dimension, TRY_REFLECTION, -1);
    return;
  }
  // A simplex can also stall on the crease that a bound makes. A fresh one there gets further.
  int is_on_bound = 0;
  for (int k = 0; k < dimension; ++k) {
    simplex->trial[k] = clamp_to_bounds(config, k, simplex->vertex[0][k]);
    const Real margin = config->tolerance[k] + (config->high[k] - config->low[k]) / 1000000;
    is_on_bound |=
        simplex->trial[k] < config->low[k] + margin || simplex->trial[k] > config->high[k] - margin;
  }
  simplex->stage = SIMPLEX_FINISHED;
  if (!is_on_bound || simplex->reentries++ == MAX_REENTRIES) return;
  simplex->is_confined = 1;
  init_simplex(simplex, config, dimension);
}

/// Takes the function's value at trial_position(), or infinity if it has none, and chooses the next trial
/// point.
__device__ inline void tell_value(Simplex* simplex, GLOBAL_MEM const SimplexConfig* config, int dimension,
                                  Real value) {
  // A penalty: outside the bounds, the value is that of the nearest point inside, and rises with distance.
  // Clamping the vertex itself would flatten the simplex against the bound for good.
  if (simplex->is_confined && value < infinity())
    value += magnitude(value) * distance_outside(config, dimension, simplex->trial);
  const int stage = simplex->stage;
  const int is_vertex = stage == TRY_VERTEX || stage == TRY_SHRUNK_VERTEX;
  if (is_vertex && tell_vertex_value(simplex, dimension, value)) return;

  const int beats_worst = !is_vertex && value < simplex->value[dimension];
  if (beats_worst) {
    simplex->value[dimension] = value;
    for (int k = 0; k < dimension; ++k) simplex->vertex[dimension][k] = simplex->trial[k];
  }
  if (stage == TRY_REFLECTION && value < simplex->value[0]) {
    // The reflection is the best point yet, so try twice as far.
    set_trial(simplex, dimension, TRY_EXPANSION, 2);
  } else if (stage == TRY_REFLECTION && !(value < simplex->value[dimension - 1])) {
    // The reflection is no better than the second worst vertex, so try halfway to the centroid.
    set_trial(simplex, dimension, TRY_CONTRACTION, 0.5F);
  } else if (stage == TRY_CONTRACTION && !beats_worst) {
    // Nothing on the line was better, so shrink every vertex halfway to the best.
    for (int k = 0; k < dimension; ++k) {
      for (int i = 1; i <= dimension; ++i)
        simplex->vertex[i][k] = (simplex->vertex[0][k] + simplex->vertex[i][k]) / 2;
      simplex->trial[k] = simplex->vertex[1][k];
    }
    simplex->stage = TRY_SHRUNK_VERTEX;
    simplex->next_vertex = 1;
  } else {
    sort_vertices(simplex, dimension, is_vertex ? dimension : 1);
    begin_move(simplex, config, dimension);
  }
}
