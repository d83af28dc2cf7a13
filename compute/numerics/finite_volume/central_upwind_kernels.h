// The central-upwind flux of Kurganov, Noelle and Petrova, which needs only the speeds of the fastest waves.
#pragma once

#include "compute/device/portable.h"

/// The flux is (a⁺F_left − a⁻F_right + a⁺a⁻(q_right − q_left)) / (a⁺ − a⁻).
/// With F = q·u + p, that regroups as
///   advect_left·q_left + advect_right·q_right + weight_left·p_left + weight_right·p_right.
typedef struct {
  float weight_left, weight_right;
  float advect_left, advect_right;
} UpwindWeights;

/// a⁺ and a⁻ are the speeds of the fastest waves to the right and to the left. Each is at least `min_speed`
/// in size, and a tiny one avoids 0/0. With min_speed = dx/2dt, this is exactly the Lax–Friedrichs flux.
__device__ inline UpwindWeights central_upwind(float u_left, float c_left, float u_right, float c_right,
                                               float min_speed) {
  const float a_plus = max_of(max_of(u_left + c_left, u_right + c_right), min_speed);
  const float abs_a_minus = max_of(max_of(c_left - u_left, c_right - u_right), min_speed);
  const float inverse = 1.0F / (a_plus + abs_a_minus);
  const float weight_left = a_plus * inverse;
  const float weight_right = abs_a_minus * inverse;
  const UpwindWeights weights = {weight_left, weight_right, weight_left * (u_left + abs_a_minus),
                                 weight_right * (u_right - a_plus)};
  return weights;
}
