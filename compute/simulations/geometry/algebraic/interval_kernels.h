// Interval arithmetic, for formulas that are not polynomials: bounds on a formula's values over a box.
//
// An interval is three Reals: its low end, its high end, and a mark that is not zero if the formula has no
// value somewhere in the box. Where it has none at all, both ends are NaN.
#pragma once

#include "compute/formula/formula_kernels.h"
#include "compute/simulations/geometry/algebraic/cast_kernels.h"

__device__ INLINE_IF_PRINTED inline Real value_of(int operation, Real a, Real b, Real c) {
  switch (operation) {
    case OP_NEGATE: return -a;
    case OP_NOT: return (Real)(a == 0);
    case OP_SIN: return sin(a);
    case OP_COS: return cos(a);
    case OP_TAN: return tan(a);
    case OP_ASIN: return asin(a);
    case OP_ACOS: return acos(a);
    case OP_ATAN: return atan(a);
    case OP_SINH: return sinh(a);
    case OP_COSH: return cosh(a);
    case OP_TANH: return tanh(a);
    case OP_EXP: return exp(a);
    case OP_LOG: return log(a);
    case OP_SQRT: return sqrt(a);
    case OP_ABS: return fabs(a);
    case OP_FLOOR: return floor(a);
    case OP_LOG10: return log10(a);
    case OP_LOG2: return log2(a);
    case OP_ERF: return erf(a);
    case OP_CEIL: return ceil(a);
    case OP_ROUND: return round(a);
    case OP_SIGN: return a > 0 ? (Real)1 : (a < 0 ? (Real)-1 : a);
    case OP_ADD: return a + b;
    case OP_SUBTRACT: return a - b;
    case OP_MULTIPLY: return a * b;
    case OP_DIVIDE: return a / b;
    case OP_POW: return pow(a, b);
    case OP_ATAN2: return atan2(a, b);
    case OP_MIN: return fmin(a, b);
    case OP_MAX: return fmax(a, b);
    case OP_HYPOT: return hypot(a, b);
    case OP_MOD: return a - b * floor(a / b);
    case OP_LESS: return (Real)(a < b);
    case OP_LESS_EQUAL: return (Real)(a <= b);
    case OP_EQUAL: return (Real)(a == b);
    case OP_NOT_EQUAL: return (Real)(a != b);
    case OP_AND: return (Real)(a != 0 && b != 0);
    case OP_OR: return (Real)(a != 0 || b != 0);
    case OP_SELECT: return a != 0 ? b : c;
    default: return a < b ? b : (a > c ? c : a);
  }
}

/// The interval between two numbers, in either order. If one of them is NaN, nothing is known.
__device__ inline void set_between(Real* out, Real one, Real other) {
  const int is_unknown = isnan(one) != isnan(other);
  out[0] = is_unknown ? (Real)-infinity() : (one < other ? one : other);
  out[1] = is_unknown ? (Real)infinity() : (one < other ? other : one);
}

__device__ inline void include_interval(Real* out, const Real* other) {
  out[0] = fmin(out[0], other[0]);
  out[1] = fmax(out[1], other[1]);
}

__device__ inline int holds_zero(const Real* a) { return a[0] <= 0 && a[1] >= 0; }
__device__ inline Real least_size(const Real* a) {
  return holds_zero(a) ? (Real)0 : fmin(fabs(a[0]), fabs(a[1]));
}
__device__ inline Real greatest_size(const Real* a) { return fmax(fabs(a[0]), fabs(a[1])); }

/// For a function that only rises or only falls, and has values only from `low` to `high`.
__device__ INLINE_IF_PRINTED inline void monotonic_bounds(int operation, Real* out, const Real* a, Real low,
                                                          Real high) {
  out[2] += (Real)(a[0] < low || a[1] > high);
  // An interval wholly outside keeps one end there, and so gives NaN.
  const int overlaps = a[1] >= low && a[0] <= high;
  set_between(out, value_of(operation, overlaps && a[0] < low ? low : a[0], 0, 0),
              value_of(operation, overlaps && a[1] > high ? high : a[1], 0, 0));
}

/// For a function of two arguments that only rises or only falls with each.
__device__ INLINE_IF_PRINTED inline void corner_bounds(int operation, Real* out, Real a_low, Real a_high,
                                                       const Real* b) {
  const Real corners[4] = {value_of(operation, a_low, b[0], 0), value_of(operation, a_low, b[1], 0),
                           value_of(operation, a_high, b[0], 0), value_of(operation, a_high, b[1], 0)};
  out[0] = fmin(fmin(corners[0], corners[1]), fmin(corners[2], corners[3]));
  out[1] = fmax(fmax(corners[0], corners[1]), fmax(corners[2], corners[3]));
}

/// Neither a sine nor a cosine is steeper than 1, so one value in the middle bounds it.
__device__ INLINE_IF_PRINTED inline void wave_bounds(int operation, Real* out, const Real* a) {
  const Real reach = (a[1] - a[0]) / 2 + (Real)1e-6F;
  const Real middle = reach < 2 ? value_of(operation, (a[0] + a[1]) / 2, 0, 0) : (Real)0;
  out[0] = middle - reach < -1 ? (Real)-1 : middle - reach;
  out[1] = middle + reach > 1 ? (Real)1 : middle + reach;
}

__device__ inline void set_unbounded(Real* out) {
  out[0] = -infinity();
  out[1] = infinity();
}

__device__ INLINE_IF_PRINTED inline void power_bounds(Real* out, const Real* a, const Real* b) {
  if (b[0] != b[1] || b[0] != floor(b[0])) {
    out[2] += (Real)(a[0] < 0);
    corner_bounds(OP_POW, out, a[0] < 0 && a[1] >= 0 ? (Real)0 : a[0], a[1], b);
    // An exponent that varies may be whole just where the base is negative.
    if (a[0] < 0 && b[0] < b[1] && floor(b[1]) >= b[0]) set_unbounded(out);
  } else if (floor(b[0] / 2) == b[0] / 2) {
    set_between(out, pow(least_size(a), b[0]), pow(greatest_size(a), b[0]));
  } else {
    set_between(out, pow(a[0], b[0]), pow(a[1], b[0]));
    if (b[0] < 0 && holds_zero(a)) set_unbounded(out);
  }
}

/// Comparisons and logic give 0 or 1, even for NaN.
__device__ INLINE_IF_PRINTED inline void truth_bounds(int operation, Real* out, const Real* a,
                                                      const Real* b) {
  if (operation == OP_LESS || operation == OP_LESS_EQUAL) {
    set_between(out, value_of(operation, a[1], b[0], 0), value_of(operation, a[0], b[1], 0));
  } else if (operation == OP_EQUAL || operation == OP_NOT_EQUAL) {
    const int may_be_equal = a[0] <= b[1] && b[0] <= a[1];
    const int may_differ = a[0] != b[1] || a[1] != b[0];
    const int wants_equal = operation == OP_EQUAL;
    set_between(out, (Real)(may_be_equal == wants_equal), (Real)(may_differ != wants_equal));
  } else {
    set_between(out, value_of(operation, least_size(a), least_size(b), 0),
                value_of(operation, greatest_size(a), greatest_size(b), 0));
  }
  if (out[2] != 0) set_between(out, 0, 1);
  out[2] = 0;
}

/// The operations that choose among their operands.
__device__ INLINE_IF_PRINTED inline void choice_bounds(int operation, Real* out, const Real* a, const Real* b,
                                                       const Real* c) {
  if (operation == OP_MIN || operation == OP_MAX) {
    set_between(out, value_of(operation, a[0], b[0], 0), value_of(operation, a[1], b[1], 0));
    // Where one has no value, the result is the other.
    if (a[2] != 0) include_interval(out, b);
    if (b[2] != 0) include_interval(out, a);
    return;
  }
  const int is_select = operation == OP_SELECT;
  out[0] = out[1] = not_a_number();
  if (!is_select) include_interval(out, a);
  if (!is_select && out[2] == 0 && b[1] <= c[0]) {
    set_between(out, value_of(OP_CLAMP, a[0], b[0], c[0]), value_of(OP_CLAMP, a[1], b[1], c[1]));
    return;
  }
  if (!is_select || a[0] != 0 || a[1] != 0 || a[2] != 0) include_interval(out, b);
  if (!is_select || holds_zero(a)) include_interval(out, c);
}

/// An operation with fewer operands is given its first one again.
__device__ INLINE_IF_PRINTED inline void bounds_of(int operation, Real* out, const Real* a, const Real* b,
                                                   const Real* c) {
  // NOLINTNEXTLINE(modernize-use-std-numbers): OpenCL has no such header.
  const Real pi = (Real)3.14159274F;
  out[2] = (Real)(a[2] + b[2] + c[2] != 0);
  switch (operation) {
    case OP_ADD: set_between(out, a[0] + b[0], a[1] + b[1]); break;
    case OP_SUBTRACT: set_between(out, a[0] - b[1], a[1] - b[0]); break;
    case OP_MULTIPLY:
      corner_bounds(OP_MULTIPLY, out, a[0], a[1], b);
      // Zero times an unbounded interval is NaN at every corner, but zero everywhere between.
      if (isnan(out[0]) && !isnan(a[0]) && !isnan(b[0])) out[0] = out[1] = 0;
      if (a == b && holds_zero(a)) out[0] = 0;  // A square is never negative.
      break;
    case OP_DIVIDE:
      corner_bounds(OP_DIVIDE, out, a[0], a[1], b);
      if (holds_zero(b)) set_unbounded(out);
      out[2] += (Real)(holds_zero(a) && holds_zero(b));
      break;
    case OP_SIN:
    case OP_COS: wave_bounds(operation, out, a); break;
    case OP_TAN:
      out[0] = tan(a[0]);
      out[1] = tan(a[1]);
      if (a[1] - a[0] > 3 || out[0] > out[1]) set_unbounded(out);
      break;
    case OP_ABS:
    case OP_COSH:
    case OP_HYPOT:
      set_between(out, value_of(operation, least_size(a), least_size(b), 0),
                  value_of(operation, greatest_size(a), greatest_size(b), 0));
      break;
    case OP_ASIN:
    case OP_ACOS: monotonic_bounds(operation, out, a, -1, 1); break;
    case OP_LOG:
    case OP_LOG10:
    case OP_LOG2:
    case OP_SQRT: monotonic_bounds(operation, out, a, 0, infinity()); break;
    case OP_POW: power_bounds(out, a, b); break;
    case OP_ATAN2:
      corner_bounds(OP_ATAN2, out, a[0], a[1], b);
      if (holds_zero(a) && b[0] <= 0) set_between(out, -pi, pi);
      break;
    case OP_MOD:
      set_between(out, value_of(OP_MOD, a[0], b[0], 0), value_of(OP_MOD, a[1], b[0], 0));
      if (b[0] != b[1] || floor(a[0] / b[0]) != floor(a[1] / b[0]))
        set_between(out, fmin(b[0], (Real)0), fmax(b[1], (Real)0));
      break;
    case OP_NOT:
    case OP_LESS:
    case OP_LESS_EQUAL:
    case OP_EQUAL:
    case OP_NOT_EQUAL:
    case OP_AND:
    case OP_OR: truth_bounds(operation, out, a, b); break;
    case OP_MIN:
    case OP_MAX:
    case OP_SELECT:
    case OP_CLAMP: choice_bounds(operation, out, a, b, c); break;
    default: set_between(out, value_of(operation, a[0], 0, 0), value_of(operation, a[1], 0, 0));
  }
}

/// A scene's grid. Its numbers are where it starts among the grids, its columns and rows, its least and
/// greatest values, its steepest slopes along x and y, and the most that one cell differs from the next.
__device__ inline void grid_step(int query, int interpolates, Real* out, const Real* x, const Real* y,
                                 GLOBAL_MEM const Real* k, GLOBAL_MEM const float* grids) {
  const int last = query == QUERY_PIECE ? 1 : 0;
  const Real middle = grid_at(grids + (Index)k[0] * 1024, (int)k[1], (int)k[2], interpolates,
                              (float)((x[0] + x[last]) / 2), (float)((y[0] + y[last]) / 2));
  out[0] = middle;
  if (query != QUERY_PIECE) return;
  const Real reach = k[5] * (x[1] - x[0]) / 2 + k[6] * (y[1] - y[0]) / 2 + k[7];
  out[0] = fmax(middle - reach, k[3]);
  out[1] = fmin(middle + reach, k[4]);
  out[2] = 1;
}

/// `ends` holds x, y and z at the start of the piece, and then at its end.
__device__ INLINE_IF_PRINTED inline void formula_step(int query, int operation, Real* out, const Real* a,
                                                      const Real* b, const Real* c, int number,
                                                      GLOBAL_MEM const Real* numbers,
                                                      GLOBAL_MEM const float* grids, const Real* ends) {
  if (operation == OP_NUMBER) {
    out[0] = out[1] = numbers[number];
    out[2] = (Real)(isnan(out[0]));
  } else if (operation == OP_VARIABLE) {
    set_between(out, ends[number], ends[query == QUERY_PIECE ? 3 + number : number]);
    out[2] = 0;
  } else if (operation == OP_GRID || operation == OP_NEAREST_OF_GRID) {
    grid_step(query, operation == OP_GRID, out, a, b, numbers + number, grids);
  } else if (query == QUERY_PIECE) {
    bounds_of(operation, out, a, b, c);
  } else {
    out[0] = value_of(operation, a[0], b[0], c[0]);
  }
}

/// Returns where in the workspace the answer lies.
#ifdef IS_PRINTED
__device__ INLINE_IF_PRINTED inline const Real* evaluate_formula(int query, int step_count,
                                                                 GLOBAL_MEM const SurfaceStep* steps,
                                                                 GLOBAL_MEM const Real* numbers,
                                                                 GLOBAL_MEM const float* grids,
                                                                 const Real* ends, Real* workspace);
#else
__device__ inline const Real* evaluate_formula(int query, int step_count, GLOBAL_MEM const SurfaceStep* steps,
                                               GLOBAL_MEM const Real* numbers, GLOBAL_MEM const float* grids,
                                               const Real* ends, Real* workspace) {
  for (int i = 0; i < step_count; ++i) {
    const SurfaceStep step = steps[i];
    formula_step(query, step.operation, workspace + step.out, workspace + step.a, workspace + step.b,
                 workspace + step.c, step.number, numbers, grids, ends);
  }
  return workspace + steps[step_count - 1].out;
}
#endif
