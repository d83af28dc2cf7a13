// Finds where a ray first crosses a surface whose formula is not a polynomial. A piece of the ray is passed
// if its interval excludes zero, and is otherwise halved. Intervals are too wide to prove a root, so the
// shortest pieces count as hits only if f changes sign on them.
#pragma once

#include "compute/simulations/geometry/algebraic/interval_kernels.h"
#include "compute/simulations/geometry/algebraic/real_kernels.h"

/// A formula, and the workspace of one ray.
typedef struct {
  int step_count;
  GLOBAL_MEM const SurfaceStep* steps;
  GLOBAL_MEM const Real* numbers;
  GLOBAL_MEM const float* grids;
  Real* workspace;
} FormulaCall;

__device__ INLINE_IF_PRINTED inline Real value_at_point(FormulaCall f, const Real* point) {
  return *evaluate_formula(QUERY_VALUE, f.step_count, f.steps, f.numbers, f.grids, point, f.workspace);
}

/// -1 or 1; or 0 where the formula has no value.
__device__ inline int side_of(Real value) { return value < 0 ? -1 : (value >= 0 ? 1 : 0); }

/// Looks for a change of sign between two values of t, and closes in on it. Returns the sign before it, or 0
/// if there is none. It also looks along the edge of the formula's domain, where a root may hide.
__device__ INLINE_IF_PRINTED inline int bisect_crossing(FormulaCall f, SurfaceRay ray, Real* t) {
  Real values[2] = {0, 0};
  Real first_sizes[2] = {0, 0};
  // One loop does the two ends and then the middles, so that the formula's code is there only once.
  for (int i = -2; i < BISECTIONS / 2; ++i) {
    const Real at = i < 0 ? (i == -2 ? t[0] : t[1]) : (t[0] + t[1]) / 2;
    Real point[3];
    point_at(ray, at, f.numbers[0], point);
    const Real value = value_at_point(f, point);
    const int is_near = i < 0 ? i == -2
                              : side_of(value) == side_of(values[0]) ||
                                    (side_of(values[0]) == 0 && side_of(value) != side_of(values[1]));
    t[0] = is_near ? at : t[0];
    t[1] = is_near ? t[1] : at;
    values[0] = is_near ? value : values[0];
    values[1] = is_near ? values[1] : value;
    if (i != -1) continue;
    if (side_of(values[0]) == side_of(values[1])) return 0;
    first_sizes[0] = fmin(fabs(values[0]), fabs(values[1]));
    first_sizes[1] = fmax(fabs(values[0]), fabs(values[1]));
  }
  // The sign also changes at a pole, as that of tan(x) does. But there the values grow as the ends close in.
  const int is_pole = fmin(fabs(values[0]), fabs(values[1])) > 4 * first_sizes[0] &&
                      fmax(fabs(values[0]), fabs(values[1])) >= first_sizes[1];
  return side_of(values[0]) * side_of(values[1]) < 0 && !is_pole ? side_of(values[0]) : 0;
}

/// Differences also give a normal to the wall where f jumps, as floor(x) does. Derivatives would not.
__device__ INLINE_IF_PRINTED inline void difference_gradient(FormulaCall f, SurfaceRay ray, Real t, Real step,
                                                             SurfaceHit* hit) {
  Real gradient[3] = {0, 0, 0};
  for (int i = 0; i < 6; ++i) {
    const Real side = i % 2 == 0 ? (Real)1 : (Real)-1;
    Real point[3];
    point_at(ray, t, f.numbers[0], point);
    UNROLL
    for (int axis = 0; axis < 3; ++axis) point[axis] += axis == i / 2 ? side * step * f.numbers[0] : (Real)0;
    // Beyond the formula's domain, the zero that it has on the surface stands in.
    const Real value = value_at_point(f, point);
    UNROLL
    for (int axis = 0; axis < 3; ++axis)
      gradient[axis] += axis == i / 2 && !isnan(value) ? side * value : (Real)0;
  }
  store_gradient(hit, gradient[0], gradient[1], gradient[2]);
}

__device__ INLINE_IF_PRINTED inline SurfaceHit first_crossing(FormulaCall f, SurfaceRay ray,
                                                              CastOptions options) {
  SurfaceHit hit = {not_a_number(), {0.0F, 0.0F, 0.0F}, 0, 0};
  RayPiece piece = {ray.start < ray.end ? 0 : 1, 0};
  Real t[2] = {0, 0};
  int side = 0;
  while (side == 0 && !is_past_end(piece)) {
    Real ends[6];
    t[0] = t_at(ray, piece_fraction(piece, 0));
    t[1] = t_at(ray, piece_fraction(piece, 1));
    point_at(ray, t[0], f.numbers[0], ends);
    point_at(ray, t[1], f.numbers[0], ends + 3);
    const Real* bounds =
        evaluate_formula(QUERY_PIECE, f.step_count, f.steps, f.numbers, f.grids, ends, f.workspace);
    // Zero counts as positive, so a region in which the formula is 0 is passed at once.
    const int may_cross = bounds[0] < 0 && bounds[1] >= 0;
    ++hit.evaluations;
    if (may_cross && piece.level == options.max_level) side = bisect_crossing(f, ray, t);
    piece = may_cross && piece.level < options.max_level ? first_half(piece) : next_piece(piece);
  }
  if (side == 0) return hit;
  hit.t = (float)((t[0] + t[1]) / 2);
  hit.is_inside = side < 0;
  if (!options.is_shadow) difference_gradient(f, ray, (t[0] + t[1]) / 2, options.difference_step, &hit);
  return hit;
}

// The CPU has a loop of its own, in cast_cpu.cpp.
#ifdef WORKSPACE_SIZE
__device__ inline void cast_at_formula(ThreadIndex thread, CastOptions options, const SurfaceStep* steps,
                                       const Real* __restrict__ numbers, const float* grids,
                                       const SurfaceRay* rays, SurfaceHit* hits) {
  Real workspace[WORKSPACE_SIZE];
  const FormulaCall f = {options.step_count, steps, numbers, grids, workspace};
  hits[thread.x] = first_crossing(f, rays[thread.x], options);
}
#endif
