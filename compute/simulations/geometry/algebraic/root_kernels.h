// Finds where a ray first meets an algebraic surface. By Descartes' rule of signs, a piece of the ray has no
// more roots than its Bernstein coefficients have changes of sign. So a piece with none is passed, one with
// a single change is bisected, and any other is halved.
#pragma once

#include "compute/simulations/geometry/algebraic/bernstein_kernels.h"
#include "compute/simulations/geometry/algebraic/real_kernels.h"

typedef struct {
  RayPiece piece;
  int is_inside;  ///< f is negative where the ray enters.
  int evaluations;
  int has_hit;
  /// The piece holds just one root. A hit without one is a touch, or a cluster of roots too close to part.
  int is_isolated;
} RootSearch;

__device__ inline int is_searching(RootSearch search) {
  return !search.has_hit && !is_past_end(search.piece);
}

/// Bit k of `negative` is set if the piece's coefficient k is negative.
__device__ inline RootSearch continue_search(RootSearch search, unsigned negative, int ends_at_zero,
                                             CastOptions options) {
  // A formula that is all rounding noise could keep a ray busy for ever.
  const int max_evaluations = 4096;
  if (search.evaluations++ == 0) search.is_inside = (int)(negative & 1U);
  // A touch at the very end of a piece would change no sign, in this piece or the next.
  if (ends_at_zero && !search.is_inside) negative |= 1U << options.degree;
  // Changes count from the sign at the entry, so that rounding cannot lose a root between two pieces.
  const unsigned changes =
      (negative ^ (negative << 1 | (unsigned)search.is_inside)) & ((2U << options.degree) - 1U);
  const int has_crossed = (int)(negative >> options.degree) != search.is_inside;
  search.is_isolated = changes != 0 && (changes & (changes - 1)) == 0;
  if (changes == 0) {
    search.piece = next_piece(search.piece);
  } else if (search.is_isolated || (options.is_shadow && has_crossed) ||
             search.piece.level == options.max_level || search.evaluations >= max_evaluations) {
    search.has_hit = 1;
  } else {
    search.piece = first_half(search.piece);
  }
  return search;
}

__device__ INLINE_IF_PRINTED inline SurfaceHit first_root(SurfaceRay ray, CastOptions options,
                                                          GLOBAL_MEM const SurfaceStep* steps,
                                                          GLOBAL_MEM const Real* numbers, Real* workspace) {
  Real ends[6];
  RootSearch search = {{ray.start < ray.end ? 0 : 1, 0}, 0, 0, 0, 0};
  while (is_searching(search)) {
    point_at(ray, t_at(ray, piece_fraction(search.piece, 0)), numbers[0], ends);
    point_at(ray, t_at(ray, piece_fraction(search.piece, 1)), numbers[0], ends + 3);
    const Real* c = evaluate_polynomial(QUERY_PIECE, options.step_count, steps, numbers, ends, workspace);
    unsigned negative = 0;
    UNROLL_IF_PRINTED
    for (int k = 0; k <= options.degree; ++k) negative |= c[k] < 0 ? 1U << k : 0U;
    search = continue_search(search, negative, c[options.degree] == 0, options);
  }

  SurfaceHit hit = {not_a_number(), {0.0F, 0.0F, 0.0F}, search.is_inside, search.evaluations};
  Real near_t = t_at(ray, piece_fraction(search.piece, 0));
  Real far_t = t_at(ray, piece_fraction(search.piece, 1));
  if (search.has_hit && !options.is_shadow) {
    // The warp's threads have waited for one another, and now bisect together.
    for (int i = 0; i < (search.is_isolated ? BISECTIONS : 0); ++i) {
      const Real middle = (near_t + far_t) / 2;
      point_at(ray, middle, numbers[0], ends);
      const Real* f = evaluate_polynomial(QUERY_VALUE, options.step_count, steps, numbers, ends, workspace);
      const int has_crossed = (*f < 0) != search.is_inside;
      near_t = has_crossed ? near_t : middle;
      far_t = has_crossed ? middle : far_t;
    }
    // Where f only touches zero its gradient is zero too, so that is taken a little before the root.
    point_at(ray, 2 * near_t - far_t, numbers[0], ends);
    const Real* f = evaluate_polynomial(QUERY_GRADIENT, options.step_count, steps, numbers, ends, workspace);
    store_gradient(&hit, f[1], f[2], f[3]);
  }
  if (search.has_hit) hit.t = (float)((near_t + far_t) / 2);
  return hit;
}

// The CPU has loops of its own, in cast_cpu.cpp.
#ifdef WORKSPACE_SIZE
__device__ inline void cast_at_polynomial(ThreadIndex thread, CastOptions options, const SurfaceStep* steps,
                                          const Real* __restrict__ numbers, const SurfaceRay* rays,
                                          SurfaceHit* hits) {
  Real workspace[WORKSPACE_SIZE];
  options.degree = DEGREE;  // As a constant, it lets the loop over the coefficients unroll.
  hits[thread.x] = first_root(rays[thread.x], options, steps, numbers, workspace);
}
#endif
