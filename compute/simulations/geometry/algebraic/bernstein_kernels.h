// Evaluates a polynomial in Bernstein form on a piece of a ray; or its value or its gradient at a point.
//
// On a piece from a to b, a polynomial of degree n is the sum of c[k] (1 - s)^(n - k) s^k, for s from 0 to 1.
// Each c[k] is a Bernstein coefficient times its binomial, so a product is a plain convolution.
//
// The formula is never expanded, and its coefficients are worked out afresh for each piece. Subdividing them
// by de Casteljau's method is cheaper, but hands the whole ray's rounding error down to each small piece.
//
// Whoever includes this defines Real, and Coefficient: a Real on a GPU, and a vector of them on the CPU.
#pragma once

#include "compute/simulations/geometry/algebraic/cast_kernels.h"

__device__ INLINE_IF_PRINTED inline void bernstein_product(Coefficient* out, const Coefficient* a, int m,
                                                           const Coefficient* b, int n) {
  UNROLL_IF_PRINTED
  for (int j = 0; j <= n; ++j) out[j] = a[0] * b[j];
  UNROLL_IF_PRINTED
  for (int i = 1; i <= m; ++i) {
    const Coefficient factor = a[i];
    UNROLL_IF_PRINTED
    for (int j = 0; j < n; ++j) out[i + j] += factor * b[j];
    out[i + n] = factor * b[n];
  }
}

/// Each product of two different coefficients comes twice in a square, so half of the work is saved.
__device__ INLINE_IF_PRINTED inline void bernstein_square(Coefficient* out, const Coefficient* a, int m) {
  UNROLL_IF_PRINTED
  for (int i = 0; i <= m; ++i) out[2 * i] = a[i] * a[i];
  UNROLL_IF_PRINTED
  for (int i = 0; i < m; ++i) out[2 * i + 1] = (a[i] + a[i]) * a[i + 1];
  UNROLL_IF_PRINTED
  for (int i = 0; i < m; ++i) {
    const Coefficient twice = a[i] + a[i];
    UNROLL_IF_PRINTED
    for (int j = 2; j <= m; ++j) {
      if (j >= i + 2) out[i + j] += twice * a[j];
    }
  }
}

/// b is raised to a's degree by multiplying it by ((1 - s) + s)^(m - n), whose coefficients are binomials.
__device__ INLINE_IF_PRINTED inline void bernstein_sum(Coefficient* out, Real k0, const Coefficient* a, int m,
                                                       Real k1, const Coefficient* b, int n) {
  UNROLL_IF_PRINTED
  for (int k = 0; k <= m; ++k) out[k] = k0 * a[k];
  int binomial = 1;
  UNROLL_IF_PRINTED
  for (int j = 0; j <= m - n; ++j) {
    const Real weight = k1 * (Real)binomial;
    UNROLL_IF_PRINTED
    for (int i = 0; i <= n; ++i) out[i + j] += weight * b[i];
    binomial = binomial * (m - n - j) / (j + 1);
  }
}

__device__ INLINE_IF_PRINTED inline void bernstein_shift(Coefficient* out, Real k0, const Coefficient* a,
                                                         int m, Real k1) {
  int binomial = 1;
  UNROLL_IF_PRINTED
  for (int k = 0; k <= m; ++k) {
    out[k] = k0 * a[k] + k1 * (Real)binomial;
    binomial = binomial * (m - k) / (k + 1);
  }
}

/// A value and its three derivatives, by the rules of differentiation.
__device__ INLINE_IF_PRINTED inline void differentiate(int operation, Coefficient* out, const Coefficient* a,
                                                       const Coefficient* b, Real k0, Real k1) {
  if (operation == POLYNOMIAL_SUM) out[0] = k0 * a[0] + k1 * b[0];
  if (operation == POLYNOMIAL_SHIFT) out[0] = k0 * a[0] + k1;
  if (operation >= POLYNOMIAL_PRODUCT) out[0] = a[0] * b[0];
  UNROLL_IF_PRINTED
  for (int k = 1; k < 4; ++k) {
    if (operation == POLYNOMIAL_SUM) out[k] = k0 * a[k] + k1 * b[k];
    if (operation == POLYNOMIAL_SHIFT) out[k] = k0 * a[k];
    if (operation >= POLYNOMIAL_PRODUCT) out[k] = a[0] * b[k] + a[k] * b[0];
  }
}

/// `ends` holds x, y and z at the start of the piece, and then at its end.
__device__ INLINE_IF_PRINTED inline void load_coordinate(int query, int axis, const Coefficient* ends,
                                                         Coefficient* out) {
  out[0] = ends[axis];
  if (query == QUERY_PIECE) out[1] = ends[3 + axis];
  if (query != QUERY_GRADIENT) return;
  UNROLL_IF_PRINTED
  for (int k = 0; k < 3; ++k) out[1 + k] = (Real)0 * ends[axis] + (Real)(k == axis);
}

__device__ INLINE_IF_PRINTED inline void polynomial_step(int query, int operation, Coefficient* out,
                                                         const Coefficient* a, int m, const Coefficient* b,
                                                         int n, GLOBAL_MEM const Real* k) {
  if (query == QUERY_GRADIENT) {
    differentiate(operation, out, a, b, k[0], k[1]);
    return;
  }
  // A plain value is the one coefficient of a polynomial of degree 0.
  if (query == QUERY_VALUE) m = n = 0;
  if (operation == POLYNOMIAL_SUM) bernstein_sum(out, k[0], a, m, k[1], b, n);
  if (operation == POLYNOMIAL_SHIFT) bernstein_shift(out, k[0], a, m, k[1]);
  if (operation == POLYNOMIAL_PRODUCT) bernstein_product(out, a, m, b, n);
  if (operation == POLYNOMIAL_SQUARE) bernstein_square(out, a, m);
}

/// Returns where in the workspace the answer lies.
#ifdef IS_PRINTED
__device__ INLINE_IF_PRINTED inline const Coefficient* evaluate_polynomial(
    int query, int step_count, GLOBAL_MEM const SurfaceStep* steps, GLOBAL_MEM const Real* numbers,
    const Coefficient* ends, Coefficient* workspace);
#else
__device__ inline const Coefficient* evaluate_polynomial(int query, int step_count,
                                                         GLOBAL_MEM const SurfaceStep* steps,
                                                         GLOBAL_MEM const Real* numbers,
                                                         const Coefficient* ends, Coefficient* workspace) {
  for (int i = 0; i < step_count; ++i) {
    const SurfaceStep step = steps[i];
    if (step.operation == POLYNOMIAL_COORDINATE) {
      load_coordinate(query, step.a, ends, workspace + step.out);
    } else {
      polynomial_step(query, step.operation, workspace + step.out, workspace + step.a, step.degree_a,
                      workspace + step.b, step.degree_b, numbers + step.number);
    }
  }
  return workspace + steps[step_count - 1].out;
}
#endif
