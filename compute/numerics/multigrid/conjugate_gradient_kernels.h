// Preconditioned conjugate gradients for A x = b. The scalars stay on the device with the vectors.
//
// r is the residual b − A x, z is the preconditioner's guess at the error, p is the direction in which x
// moves, and q is A p.
#pragma once

#include "compute/numerics/multigrid/laplacian_kernels.h"
#include "compute/numerics/multigrid/reduction_kernels.h"

enum { SEGMENTS_PER_DOT = 4 };

typedef struct {
  float r_dot_z, alpha, beta;
  float largest_z;
  int iterations;
} IterationState;

/// The terms of a · b, and of the largest |b|. A thread takes its lane of several segments.
__device__ inline void dot_product_terms(ThreadIndex thread, GridLevel level, const Segment* segments,
                                         int count, const float* a, const float* b, Partial* terms) {
  Partial total = {0.0F, 0.0F};
  UNROLL
  for (int k = 0; k < (int)SEGMENTS_PER_DOT * SEGMENT_ROWS; ++k) {
    const int segment = thread.y * SEGMENTS_PER_DOT + k / SEGMENT_ROWS;
    const int exists = segment < count;
    const ThreadIndex lane = {thread.x, segment * exists};
    const Index i = index_of_cell(level, cell_of(lane, segments, k % SEGMENT_ROWS));
    total.sum += (float)exists * (a[i] * b[i]);
    total.largest = max_of(total.largest, fabsf(b[i]));
  }
  store_partial(terms + (Index)thread.y * SEGMENT_LENGTH + thread.x, total);
}

/// Sets `sum` to a x + y in a thread's cells. It may be x or y itself, so all are loaded before any is
/// stored.
__device__ inline void axpy_in_segment(GridLevel level, Segment first, float a, GLOBAL_MEM const float* x,
                                       GLOBAL_MEM const float* y, GLOBAL_MEM float* sum) {
  const Index i = index_of_cell(level, first);
  float values[SEGMENT_ROWS];
  UNROLL
  for (int row = 0; row < SEGMENT_ROWS; ++row)
    values[row] = a * x[i + row * (Index)level.pitch] + y[i + row * (Index)level.pitch];
  UNROLL
  for (int row = 0; row < SEGMENT_ROWS; ++row) sum[i + row * (Index)level.pitch] = values[row];
}

/// Once the answer is exact, both numbers are zero.
__device__ inline float ratio_or_zero(float numerator, float denominator) {
  return denominator > 0.0F ? numerator / denominator : 0.0F;
}

/// β keeps the new direction from undoing what the earlier ones achieved.
__device__ inline void choose_beta(ThreadIndex thread, int is_conjugate, const Partial* r_dot_z,
                                   IterationState* state) {
  (void)thread;
  const Partial total = total_of(r_dot_z);
  state->beta = is_conjugate && state->iterations > 0 ? ratio_or_zero(total.sum, state->r_dot_z) : 0.0F;
  state->r_dot_z = total.sum;
  state->largest_z = total.largest;
}

__device__ inline void update_direction(ThreadIndex thread, GridLevel level, const Segment* segments,
                                        const IterationState* state, const float* z, float* p) {
  axpy_in_segment(level, cell_of(thread, segments, 0), state->beta, p, z, p);
}

/// α is the step along p that leaves the least error. Jacobi's method takes a fixed step instead, a little
/// short of 1, or a chequerboard would never fade.
__device__ inline void choose_alpha(ThreadIndex thread, int is_conjugate, const Partial* p_dot_q,
                                    IterationState* state) {
  (void)thread;
  state->alpha = is_conjugate ? ratio_or_zero(state->r_dot_z, total_of(p_dot_q).sum) : 0.9F;
  ++state->iterations;
}

__device__ inline void update_solution(ThreadIndex thread, GridLevel level, const Segment* segments,
                                       const IterationState* state, const float* p, const float* q, float* x,
                                       float* r) {
  const Segment first = cell_of(thread, segments, 0);
  const float alpha = state->alpha;
  axpy_in_segment(level, first, alpha, p, x, x);
  axpy_in_segment(level, first, -alpha, q, r, r);
}

__device__ inline void restart_iterations(ThreadIndex thread, IterationState* state) {
  (void)thread;
  state->iterations = 0;
}
