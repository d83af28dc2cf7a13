// From five cells' averages to the values at the middle cell's faces. Each is a weighted mean of polynomials
// on small stencils, in which one that crosses a jump gets next to no weight.
#pragma once

#include "compute/numerics/finite_volume/scheme_kernels.h"

enum { RECONSTRUCT_MINMOD, RECONSTRUCT_CWENO, RECONSTRUCT_WENO5 };

/// Each face's value less the cell's. The two share most of their arithmetic.
typedef struct {
  float low, high;
} Rises;

__device__ inline float square(float a) { return a * a; }

/// Central WENO (Levy, Puppo and Russo; Kurganov and Levy): two lines and a parabola, third order.
/// `behind` and `ahead` are the differences to the neighbours.
__device__ inline Rises cweno_rises(float behind, float ahead, float floor) {
  const float bend = ahead - behind;
  const float rough_behind = floor + square(behind);
  const float rough_ahead = floor + square(ahead);
  const float rough_middle = floor + (13.0F / 3.0F) * square(bend) + 0.25F * square(behind + ahead);
  // Weights are compared with the smoothest, or their squares would overflow.
  const float least = min_of(min_of(rough_behind, rough_ahead), rough_middle);
  const float line_behind = 0.25F * square(least / rough_behind);
  const float line_ahead = 0.25F * square(least / rough_ahead);
  const float parabola = 0.5F * square(least / rough_middle);
  const float inverse = 1.0F / (line_behind + line_ahead + parabola);
  const float tilt = 0.5F * (line_behind * behind + line_ahead * ahead) + 0.25F * parabola * (behind + ahead);
  const float curl = parabola * bend * (1.0F / 6.0F);
  const Rises rises = {(curl - tilt) * inverse, (curl + tilt) * inverse};
  return rises;
}

/// The rise to the high face, given how far to trust each parabola. With equal trust they count 1 : 6 : 3.
__device__ inline float weno5_mix(float behind, float middle, float ahead, float p, float q, float r,
                                  float s) {
  const float inverse = 1.0F / (6.0F * behind + 36.0F * middle + 18.0F * ahead);
  return behind * inverse * (5.0F * q - 2.0F * p) + middle * inverse * (6.0F * q + 12.0F * r) +
         ahead * inverse * (12.0F * r - 3.0F * s);
}

/// Jiang and Shu's three parabolas, fifth order, with the weights of WENO-Z (Borges and others), which keep
/// that order at a smooth peak. p, q, r and s are the four differences in turn.
__device__ inline Rises weno5_rises(float p, float q, float r, float s, float floor) {
  const float rough_behind = (13.0F / 12.0F) * square(q - p) + 0.25F * square(3.0F * q - p);
  const float rough_middle = (13.0F / 12.0F) * square(r - q) + 0.25F * square(q + r);
  const float rough_ahead = (13.0F / 12.0F) * square(s - r) + 0.25F * square(3.0F * r - s);
  const float contrast = fabsf(rough_behind - rough_ahead);
  floor += 1e-12F * contrast;
  const float behind = 1.0F + square(contrast / (rough_behind + floor));
  const float middle = 1.0F + square(contrast / (rough_middle + floor));
  const float ahead = 1.0F + square(contrast / (rough_ahead + floor));
  const Rises rises = {-weno5_mix(ahead, middle, behind, s, r, q, p),
                       weno5_mix(behind, middle, ahead, p, q, r, s)};
  return rises;
}

/// Differences under a thousandth of the square root of `size_squared` count as smooth. Where the flow
/// `is_violent`, only minmod can be trusted to stay positive.
__device__ inline Rises rises_of(int method, float theta, int is_violent, float size_squared, float a,
                                 float b, float c, float d, float e) {
  const float slope = half_slope(b, c, d, theta);
  const Rises safe = {-slope, slope};
  if (method == RECONSTRUCT_MINMOD) return safe;
  const Rises sharp = method == RECONSTRUCT_CWENO
                          ? cweno_rises(c - b, d - c, 1e-6F * size_squared + 1e-36F)
                          : weno5_rises(b - a, c - b, d - c, e - d, 1e-12F * size_squared + 1e-36F);
  const Rises chosen = {is_violent ? safe.low : sharp.low, is_violent ? safe.high : sharp.high};
  return chosen;
}
