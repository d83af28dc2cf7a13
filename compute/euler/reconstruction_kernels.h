// From five cells' averages to the value at the middle cell's face towards `d`. Each is a weighted mean of
// polynomials on small stencils, in which one that crosses a jump gets next to no weight.
#pragma once

#include "compute/finite_volume/scheme_kernels.h"

enum { RECONSTRUCT_MINMOD, RECONSTRUCT_CWENO, RECONSTRUCT_WENO5 };

PORTABLE float square(float a) { return a * a; }

/// Central WENO (Levy, Puppo and Russo; Kurganov and Levy): two lines and a parabola, third order.
/// `behind` and `ahead` are the differences to the neighbours.
PORTABLE float cweno_rise(float behind, float ahead, float floor) {
  const float bend = ahead - behind;
  const float rough_behind = floor + square(behind);
  const float rough_ahead = floor + square(ahead);
  const float rough_middle = floor + (13.0F / 3.0F) * square(bend) + 0.25F * square(behind + ahead);
  // Weights are compared with the smoothest, or their squares would overflow.
  const float least = min_of(min_of(rough_behind, rough_ahead), rough_middle);
  const float line_behind = 0.25F * square(least / rough_behind);
  const float line_ahead = 0.25F * square(least / rough_ahead);
  const float parabola = 0.5F * square(least / rough_middle);
  return (0.5F * (line_behind * behind + line_ahead * ahead) +
          parabola * (0.25F * (behind + ahead) + bend * (1.0F / 6.0F))) /
         (line_behind + line_ahead + parabola);
}

/// Jiang and Shu's three parabolas, fifth order, with the weights of WENO-Z (Borges and others), which keep
/// that order at a smooth peak. p, q, r and s are the four differences in turn.
PORTABLE float weno5_rise(float p, float q, float r, float s, float floor) {
  const float rough_behind = (13.0F / 12.0F) * square(q - p) + 0.25F * square(3.0F * q - p);
  const float rough_middle = (13.0F / 12.0F) * square(r - q) + 0.25F * square(q + r);
  const float rough_ahead = (13.0F / 12.0F) * square(s - r) + 0.25F * square(3.0F * r - s);
  const float contrast = fabsf(rough_behind - rough_ahead);
  floor += 1e-12F * contrast;
  const float behind = 0.1F * (1.0F + square(contrast / (rough_behind + floor)));
  const float middle = 0.6F * (1.0F + square(contrast / (rough_middle + floor)));
  const float ahead = 0.3F * (1.0F + square(contrast / (rough_ahead + floor)));
  const float inverse = 1.0F / (6.0F * (behind + middle + ahead));
  return behind * inverse * (5.0F * q - 2.0F * p) + middle * inverse * (q + 2.0F * r) +
         ahead * inverse * (4.0F * r - s);
}

/// The face's value less the cell's. Differences under a thousandth of `size` count as smooth. Where the flow
/// `is_violent`, only minmod can be trusted to stay positive.
PORTABLE float rise_to_face(int method, float theta, int is_violent, float size, float a, float b, float c,
                            float d, float e) {
  const float safe = half_slope(b, c, d, theta);
  if (method == RECONSTRUCT_MINMOD) return safe;
  const float floor = 1e-6F * square(size) + 1e-36F;
  const float sharp = method == RECONSTRUCT_CWENO
                          ? cweno_rise(c - b, d - c, floor)
                          : weno5_rise(b - a, c - b, d - c, e - d, 1e-6F * floor + 1e-36F);
  return is_violent ? safe : sharp;
}
