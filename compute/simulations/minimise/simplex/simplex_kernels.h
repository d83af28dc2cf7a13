// Nelder and Mead's downhill simplex: dimension + 1 points that tumble downhill.
//
// It never calls the function. It names a trial point, and is told the value there. So on a GPU, simplexes
// that are making different moves still evaluate the function together, and only this bookkeeping diverges.
#pragma once

#include "compute/simulations/minimise/values_kernels.h"

// A device runs it in float, for one dimension. The host runs the same text in double, for any.
#ifdef DIMENSION
typedef float Real;
enum { SIMPLEX_AXES = DIMENSION };
#else
typedef double Real;
enum { SIMPLEX_AXES = MOST_AXES };
#endif

/// What the trial point is for.
enum { TRY_VERTEX, TRY_REFLECTION, TRY_EXPANSION, TRY_CONTRACTION, TRY_SHRUNK_VERTEX, SIMPLEX_FINISHED };

enum { MOST_MOVES = 5000, MOST_RETURNS = 3 };

typedef struct {
  Real low[MOST_AXES], high[MOST_AXES];
  Real step[MOST_AXES];       ///< The size of a new simplex.
  Real tolerance[MOST_AXES];  ///< And of a finished one.
  Real through[MOST_AXES];    ///< A point in the plane of a map of starts.
  /// If not zero, a finished simplex's values also agree to this share, so that wide bounds cost no
  /// precision.
  Real flatness;
} Arena;

/// A free simplex ignores the bounds, as the classic method does. If it ends outside them or runs away, it
/// returns to the nearest point inside, confined.
typedef struct {
  Real vertex[SIMPLEX_AXES + 1][SIMPLEX_AXES];  ///< Between moves, the lowest is first.
  Real value[SIMPLEX_AXES + 1];
  Real trial[SIMPLEX_AXES];
  int stage, next_vertex;
  int moves, returns, is_confined;
} Simplex;

__device__ inline Real magnitude(Real a) { return a < 0 ? -a : a; }

__device__ inline Real inside(GLOBAL_MEM const Arena* arena, int axis, Real place) {
  return place < arena->low[axis] ? arena->low[axis]
                                  : (place > arena->high[axis] ? arena->high[axis] : place);
}

/// As a share of the bounds' width.
__device__ inline Real distance_outside(GLOBAL_MEM const Arena* arena, int dimension, const Real* point) {
  Real largest = 0;
  for (int k = 0; k < dimension; ++k) {
    const Real fraction = magnitude(point[k] - inside(arena, k, point[k])) / (arena->high[k] - arena->low[k]);
    largest = fraction > largest ? fraction : largest;
  }
  return largest;
}

/// Where the function is wanted next.
__device__ inline Real wanted_place(const Simplex* simplex, GLOBAL_MEM const Arena* arena, int axis) {
  return simplex->is_confined ? inside(arena, axis, simplex->trial[axis]) : simplex->trial[axis];
}

/// A new simplex at the trial point, with another vertex a step along each axis.
__device__ inline void spread(Simplex* simplex, GLOBAL_MEM const Arena* arena, int dimension) {
  for (int i = 0; i <= dimension; ++i) {
    simplex->value[i] = infinity();
    for (int k = 0; k < dimension; ++k) {
      const Real step = simplex->returns > 0 ? (arena->high[k] - arena->low[k]) / 100 : arena->step[k];
      const int has_room = !simplex->is_confined || simplex->trial[k] + step <= arena->high[k];
      simplex->vertex[i][k] = simplex->trial[k] + (i != k + 1 ? 0 : (has_room ? step : -step));
    }
  }
  simplex->stage = TRY_VERTEX;
  simplex->next_vertex = 0;
  simplex->moves = 0;
}

/// Tries a point on the line from the centre of the others through the worst vertex, which is at 1.
__device__ inline void aim(Simplex* simplex, int dimension, int stage, Real along) {
  for (int k = 0; k < dimension; ++k) {
    Real centre = 0;
    for (int i = 0; i < dimension; ++i) centre += simplex->vertex[i][k];
    centre /= (Real)dimension;
    simplex->trial[k] = centre + along * (simplex->vertex[dimension][k] - centre);
  }
  simplex->stage = stage;
}

/// Takes the value of a new or shrunk vertex, and says whether another is to be tried. It looks at every
/// vertex, since registers cannot be indexed.
__device__ inline int take_vertex(Simplex* simplex, int dimension, Real value) {
  const int taken = simplex->next_vertex++;
  for (int i = 0; i <= dimension; ++i) {
    simplex->value[i] = i == taken ? value : simplex->value[i];
    for (int k = 0; k < dimension; ++k)
      simplex->trial[k] = i == taken + 1 ? simplex->vertex[i][k] : simplex->trial[k];
  }
  return taken < dimension;
}

/// Each pass puts one more vertex in its place.
__device__ inline void sort_vertices(Simplex* simplex, int dimension, int passes) {
  for (; passes > 0; --passes) {
    for (int i = dimension; i > 0; --i) {
      if (!(simplex->value[i] < simplex->value[i - 1])) continue;
      const Real value = simplex->value[i];
      simplex->value[i] = simplex->value[i - 1];
      simplex->value[i - 1] = value;
      for (int k = 0; k < dimension; ++k) {
        const Real place = simplex->vertex[i][k];
        simplex->vertex[i][k] = simplex->vertex[i - 1][k];
        simplex->vertex[i - 1][k] = place;
      }
    }
  }
}

__device__ inline int has_converged(const Simplex* simplex, GLOBAL_MEM const Arena* arena, int dimension) {
  const int is_flat = arena->flatness == 0 || simplex->value[dimension] - simplex->value[0] <=
                                                  arena->flatness * magnitude(simplex->value[0]);
  int is_small = 1;
  for (int k = 0; k < dimension; ++k) {
    // Where the minimum is zero, values never agree. Then it goes on for as long as it has digits.
    const Real size = is_flat ? arena->tolerance[k]
                              : 1e-9F * arena->tolerance[k] + 1e-15F * magnitude(simplex->vertex[0][k]);
    for (int i = 1; i <= dimension; ++i)
      is_small &= magnitude(simplex->vertex[i][k] - simplex->vertex[0][k]) < size;
  }
  return is_small;
}

__device__ inline void begin_move(Simplex* simplex, GLOBAL_MEM const Arena* arena, int dimension) {
  if (++simplex->moves < MOST_MOVES && !has_converged(simplex, arena, dimension) &&
      distance_outside(arena, dimension, simplex->vertex[0]) < 1) {
    aim(simplex, dimension, TRY_REFLECTION, -1);
    return;
  }
  // It can also stall on the crease that a bound makes, and a fresh one gets further.
  int is_on_bound = 0;
  for (int k = 0; k < dimension; ++k) {
    simplex->trial[k] = inside(arena, k, simplex->vertex[0][k]);
    const Real margin = arena->tolerance[k] + (arena->high[k] - arena->low[k]) / 1000000;
    is_on_bound |= simplex->trial[k] < arena->low[k] + margin || simplex->trial[k] > arena->high[k] - margin;
  }
  simplex->stage = SIMPLEX_FINISHED;
  if (!is_on_bound || simplex->returns++ == MOST_RETURNS) return;
  simplex->is_confined = 1;
  spread(simplex, arena, dimension);
}

/// Takes the function's value at the wanted place, or infinity if it has none.
__device__ inline void take_value(Simplex* simplex, GLOBAL_MEM const Arena* arena, int dimension,
                                  Real value) {
  // Outside, the ground keeps the value of the nearest point inside and rises away from it. Moving the vertex
  // itself would flatten the simplex against the bound for good.
  if (simplex->is_confined && value < infinity())
    value += magnitude(value) * distance_outside(arena, dimension, simplex->trial);
  const int stage = simplex->stage;
  const int is_vertex = stage == TRY_VERTEX || stage == TRY_SHRUNK_VERTEX;
  if (is_vertex && take_vertex(simplex, dimension, value)) return;

  const int beats_worst = !is_vertex && value < simplex->value[dimension];
  if (beats_worst) {
    simplex->value[dimension] = value;
    for (int k = 0; k < dimension; ++k) simplex->vertex[dimension][k] = simplex->trial[k];
  }
  if (stage == TRY_REFLECTION && value < simplex->value[0]) {
    aim(simplex, dimension, TRY_EXPANSION, 2);
  } else if (stage == TRY_REFLECTION && !(value < simplex->value[dimension - 1])) {
    aim(simplex, dimension, TRY_CONTRACTION, 0.5F);
  } else if (stage == TRY_CONTRACTION && !beats_worst) {
    for (int k = 0; k < dimension; ++k) {
      for (int i = 1; i <= dimension; ++i)
        simplex->vertex[i][k] = (simplex->vertex[0][k] + simplex->vertex[i][k]) / 2;
      simplex->trial[k] = simplex->vertex[1][k];
    }
    simplex->stage = TRY_SHRUNK_VERTEX;
    simplex->next_vertex = 1;
  } else {
    sort_vertices(simplex, dimension, is_vertex ? dimension : 1);
    begin_move(simplex, arena, dimension);
  }
}
