// The flux through a face in the general gas stage: HLLC, or else the central-upwind flux.
#pragma once

#include "compute/simulations/fluids/euler/kernels/gas_kernels.h"
#include "compute/simulations/fluids/euler/kernels/reconstruction_kernels.h"

/// The flux of each conserved variable. The momenta are along the same directions as a Primitive3D's
/// velocities.
typedef struct {
  float mass, momentum_n, momentum_t1, momentum_t2, energy;
} Flux3D;

__device__ inline float speed_squared_of(AxisMethod method, Primitive3D cell) {
  return square(cell.u_n) + (method.is_3d ? square(cell.u_t1) + square(cell.u_t2) : square(cell.u_t1));
}

/// Both fluxes have the form advect_left·q_left + advect_right·q_right + (0, p, 0, 0, p·u). `p` is the
/// pressure on the face, and `p_u` is the work that it does.
__device__ inline Flux3D assemble_flux(Gas gas, AxisMethod method, Primitive3D left, Primitive3D right,
                                       float advect_left, float advect_right, float p, float p_u) {
  const float mass_left = advect_left * left.rho;
  const float mass_right = advect_right * right.rho;
  const float kinetic =
      mass_left * speed_squared_of(method, left) + mass_right * speed_squared_of(method, right);
  const float advected_p = advect_left * left.p + advect_right * right.p;
  const Flux3D flux = {mass_left + mass_right, mass_left * left.u_n + mass_right * right.u_n + p,
                       mass_left * left.u_t1 + mass_right * right.u_t1,
                       method.is_3d ? mass_left * left.u_t2 + mass_right * right.u_t2 : 0.0F,
                       0.5F * kinetic + gas.inverse_gamma_minus_1 * advected_p + p_u};
  return flux;
}

/// HLLC (Toro, Spruce and Speares) restores the contact wave S* between the fastest waves S_L and S_R, and so
/// does not smear a jump in density or a shear.
__device__ inline Flux3D hllc_flux(Gas gas, AxisMethod method, Primitive3D left, float c_left,
                                   Primitive3D right, float c_right) {
  const float s_left = min_of(left.u_n - c_left, right.u_n - c_right);
  const float s_right = max_of(left.u_n + c_left, right.u_n + c_right);
  // ρ(S − u) is the mass flux through each of the outer waves.
  const float m_left = left.rho * (s_left - left.u_n);
  const float m_right = right.rho * (s_right - right.u_n);
  const float s_star = (right.p - left.p + (m_left * left.u_n - m_right * right.u_n)) / (m_left - m_right);

  // Only the side that the contact moves away from is needed.
  const int is_left = s_star >= 0.0F;
  const float u = is_left ? left.u_n : right.u_n;
  const float p = is_left ? left.p : right.p;
  const float s = is_left ? min_of(s_left, 0.0F) : max_of(s_right, 0.0F);
  const float p_star = p + (is_left ? m_left : m_right) * (s_star - u);
  // F* = (S*(S·q − F) + S·p*·(0, 1, S*)) / (S − S*), which with S = 0 is that side's own flux.
  const float star_weight = s == 0.0F ? 0.0F : s / (s - s_star);
  const float advect = u + star_weight * (s_star - u);
  return assemble_flux(gas, method, left, right, is_left ? advect : 0.0F, is_left ? 0.0F : advect,
                       p + star_weight * (p_star - p), p * u + star_weight * (p_star * s_star - p * u));
}

/// The flux between the high face of one cell and the low face of the next.
__device__ inline Flux3D face_flux(Gas gas, AxisMethod method, Primitive3D high, Primitive3D low) {
  const Primitive3D left = method.has_solids_or_gravity ? mirror_if(high.solid > 0.0F, high, low) : high;
  const Primitive3D right = method.has_solids_or_gravity ? mirror_if(low.solid > 0.0F, low, high) : low;
  const float c_left = sqrtf(gas.gamma * left.p / left.rho);
  const float c_right = sqrtf(gas.gamma * right.p / right.rho);
  if (method.hllc) return hllc_flux(gas, method, left, c_left, right, c_right);
  const UpwindWeights weights = central_upwind(left.u_n, c_left, right.u_n, c_right, method.min_speed);
  const float p_left = weights.weight_left * left.p;
  const float p_right = weights.weight_right * right.p;
  return assemble_flux(gas, method, left, right, weights.advect_left, weights.advect_right, p_left + p_right,
                       p_left * left.u_n + p_right * right.u_n);
}

/// What leaves a cell, minus what enters it.
__device__ inline Flux3D flux_difference(Flux3D in, Flux3D out) {
  const Flux3D net = {out.mass - in.mass, out.momentum_n - in.momentum_n, out.momentum_t1 - in.momentum_t1,
                      out.momentum_t2 - in.momentum_t2, out.energy - in.energy};
  return net;
}

/// Also adds gravity's source terms: the cell's weight, and the work of lifting the mass that crosses its
/// faces.
__device__ inline Flux3D flux_difference_with_gravity(Flux3D in, Flux3D out, float g_dz, float rho) {
  Flux3D net = flux_difference(in, out);
  net.momentum_n += g_dz * rho;
  net.energy += 0.5F * g_dz * (out.mass + in.mass);
  return net;
}
