// The flux of water through a face. Hydrostatic reconstruction makes it well balanced: a still lake stays
// still over any bed.
#pragma once

#include "compute/simulations/fluids/shallow_water/kernels/hancock_kernels.h"

/// Each side's flux of normal momentum leaves out that side's own gh²/2. `predict` puts it back together with
/// the bed's slope, so that on a still lake every term is zero by itself.
typedef struct {
  float mass, normal_left, normal_right, tangential;
} WaterFlux;

/// The depth that a side's velocity carries across a face. `above_step` is the part of h that stands above
/// the higher bed. Over a low step, water speeds up and keeps its discharge. If the step took its part away,
/// the surface's slope would do work on more water than it moves: a rough bed would make energy, and slow
/// long waves. A step under a hundredth of the depth is only a smooth bed's truncation error, and a speed-up
/// of over 1.4 is unstable.
__device__ inline float advected_depth(float h, float above_step) {
  return max_of(min_of(0.99F * h, 1.4F * above_step), above_step);
}

/// The central-upwind flux. central_upwind_kernels.h explains a⁺, a⁻ and `min_speed`.
__device__ inline WaterFlux water_flux(WaterConstants water, WaterFace left, WaterFace right,
                                       float min_speed) {
  // Hydrostatic reconstruction (Audusse and others, 2004): only water above the higher bed can cross.
  const float w_drop = left.w - right.w;
  const int ignores_step = (water.min_bed_step > 0.0F) & (fabsf(w_drop) < water.min_bed_step);
  const float h_left = max_of(ignores_step ? left.h : min_of(left.h, right.h + w_drop), 0.0F);
  const float h_right = max_of(ignores_step ? right.h : min_of(right.h, left.h - w_drop), 0.0F);

  const float c_left = sqrtf(water.g * h_left);
  const float c_right = sqrtf(water.g * h_right);
  const float a_plus = max_of(max_of(left.u_n + c_left, right.u_n + c_right), min_speed);
  const float abs_a_minus = max_of(max_of(c_left - left.u_n, c_right - right.u_n), min_speed);
  const float inverse = 1.0F / (a_plus + abs_a_minus);
  const float weight_left = a_plus * inverse;
  const float weight_right = abs_a_minus * inverse;
  const float diffusion = weight_left * abs_a_minus;
  const float advected_left = weight_left * left.u_n * advected_depth(left.h, h_left);
  const float advected_right = weight_right * right.u_n * advected_depth(right.h, h_right);
  const float unlimited_mass = advected_left + advected_right + diffusion * (h_left - h_right);
  const float mass = max_of(min_of(unlimited_mass, left.max_outflow), -right.max_outflow);

  // This much of the mass has the left side's velocity, and the rest has the right side's.
  const float mass_from_left = advected_left + diffusion * h_left + min_of(mass - unlimited_mass, 0.0F);
  const float advected_momentum = mass * right.u_n + mass_from_left * (left.u_n - right.u_n);
  const float pressure_jump = 0.5F * water.g * (h_right - h_left) * (h_right + h_left);
  const WaterFlux flux = {mass, advected_momentum + weight_right * pressure_jump,
                          advected_momentum - weight_left * pressure_jump,
                          mass * right.u_t + mass_from_left * (left.u_t - right.u_t)};
  return flux;
}
