// WENO reconstruction: from the averages of five cells to the values at the middle cell's faces. Each value
// is a weighted mean of polynomials on small stencils, in which a stencil that crosses a jump gets next to no
// weight.
#pragma once

#include "compute/numerics/finite_volume/minmod_kernels.h"

enum { RECONSTRUCT_MINMOD, RECONSTRUCT_CWENO, RECONSTRUCT_WENO5 };

/// The value at each face minus the cell's average. The two faces share most of their arithmetic.
typedef struct {
  float low, high;
} FaceDeltas;

__device__ inline float square(float a) { return a * a; }

/// Third-order central WENO (Levy, Puppo and Russo; Kurganov and Levy), from two lines and a parabola.
/// `backward` and `forward` are the differences to the neighbours. β measures roughness, and α is a weight.
__device__ inline FaceDeltas cweno_deltas(float backward, float forward, float epsilon) {
  const float second_difference = forward - backward;
  const float beta_left = epsilon + square(backward);
  const float beta_right = epsilon + square(forward);
  const float beta_centre =
      epsilon + (13.0F / 3.0F) * square(second_difference) + 0.25F * square(backward + forward);
  // Each β is compared with the smallest, or its square would overflow.
  const float min_beta = min_of(min_of(beta_left, beta_right), beta_centre);
  const float alpha_left = 0.25F * square(min_beta / beta_left);
  const float alpha_right = 0.25F * square(min_beta / beta_right);
  const float alpha_centre = 0.5F * square(min_beta / beta_centre);
  const float inverse = 1.0F / (alpha_left + alpha_right + alpha_centre);
  const float odd_part =
      0.5F * (alpha_left * backward + alpha_right * forward) + 0.25F * alpha_centre * (backward + forward);
  const float even_part = alpha_centre * second_difference * (1.0F / 6.0F);
  const FaceDeltas deltas = {(even_part - odd_part) * inverse, (even_part + odd_part) * inverse};
  return deltas;
}

/// The change from the average to the high face, given the nonlinear factor α of each parabola. With equal
/// factors, the parabolas get the linear weights 1 : 6 : 3.
__device__ inline float weno5_mix(float alpha_left, float alpha_centre, float alpha_right, float d0, float d1,
                                  float d2, float d3) {
  const float inverse = 1.0F / (6.0F * alpha_left + 36.0F * alpha_centre + 18.0F * alpha_right);
  return alpha_left * inverse * (5.0F * d1 - 2.0F * d0) + alpha_centre * inverse * (6.0F * d1 + 12.0F * d2) +
         alpha_right * inverse * (12.0F * d2 - 3.0F * d3);
}

/// Fifth-order WENO, from Jiang and Shu's three parabolas. The weights are those of WENO-Z (Borges and
/// others), which keep that order at a smooth peak. d0 to d3 are the differences between the five cells, in
/// order.
__device__ inline FaceDeltas weno5_deltas(float d0, float d1, float d2, float d3, float epsilon) {
  const float beta_left = (13.0F / 12.0F) * square(d1 - d0) + 0.25F * square(3.0F * d1 - d0);
  const float beta_centre = (13.0F / 12.0F) * square(d2 - d1) + 0.25F * square(d1 + d2);
  const float beta_right = (13.0F / 12.0F) * square(d3 - d2) + 0.25F * square(3.0F * d2 - d3);
  const float tau = fabsf(beta_left - beta_right);
  epsilon += 1e-12F * tau;
  const float alpha_left = 1.0F + square(tau / (beta_left + epsilon));
  const float alpha_centre = 1.0F + square(tau / (beta_centre + epsilon));
  const float alpha_right = 1.0F + square(tau / (beta_right + epsilon));
  const FaceDeltas deltas = {-weno5_mix(alpha_right, alpha_centre, alpha_left, d3, d2, d1, d0),
                             weno5_mix(alpha_left, alpha_centre, alpha_right, d0, d1, d2, d3)};
  return deltas;
}

/// Reconstructs one variable from five cells, a to e. Differences under a thousandth of the square root of
/// `size_squared` count as smooth. Near a strong jump only minmod can be trusted to stay positive.
__device__ inline FaceDeltas face_deltas(int method, float theta, int near_strong_jump, float size_squared,
                                         float a, float b, float c, float d, float e) {
  const float slope = half_slope(b, c, d, theta);
  const FaceDeltas limited = {-slope, slope};
  if (method == RECONSTRUCT_MINMOD) return limited;
  const FaceDeltas weno = method == RECONSTRUCT_CWENO
                              ? cweno_deltas(c - b, d - c, 1e-6F * size_squared + 1e-36F)
                              : weno5_deltas(b - a, c - b, d - c, e - d, 1e-12F * size_squared + 1e-36F);
  const FaceDeltas chosen = {near_strong_jump ? limited.low : weno.low,
                             near_strong_jump ? limited.high : weno.high};
  return chosen;
}
