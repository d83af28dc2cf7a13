// Second-order (MUSCL) reconstruction: each cell gets a slope, which the minmod limiter keeps from making new
// peaks.
#pragma once

#include "compute/device/portable.h"

/// How many cells away the second-order schemes read.
enum { STENCIL_RADIUS = 2 };

/// The primitive variables of a 2D gas. These are the ones that get slopes: with slopes of the conserved
/// variables, the pressure at a face could be negative.
typedef struct {
  float rho, u, v, p;
} Primitive;

__device__ inline unsigned min_of_unsigned(unsigned a, unsigned b) { return a < b ? a : b; }
__device__ inline int min_of_int(int a, int b) { return a < b ? a : b; }

/// If all three numbers have one sign, returns the one nearest to zero; otherwise zero. Floats of one sign
/// sort by size as their bits do, and Hopper finds the minimum of three integers in one instruction.
__device__ inline float minmod(float a, float b, float c) {
  // The unsigned minimum is negative only if all three are. The signed minimum is positive only if all three
  // are.
  const int unsigned_min =
      (int)min_of_unsigned(min_of_unsigned(__float_as_uint(a), __float_as_uint(b)), __float_as_uint(c));
  const int signed_min =
      min_of_int(min_of_int((int)__float_as_uint(a), (int)__float_as_uint(b)), (int)__float_as_uint(c));
  return __uint_as_float((unsigned)min_of_int(unsigned_min, signed_min > 0 ? signed_min : 0));
}

/// The change from a cell's centre to its high face, by the generalised minmod limiter. It takes the smallest
/// of the central slope and θ times each one-sided slope. At a peak that is zero, so no new peak can grow.
__device__ inline float limited_slope(float backward, float forward, float theta) {
  return 0.5F * theta * minmod(backward, forward, (backward + forward) * (0.5F / max_of(theta, 1.0F)));
}

__device__ inline float half_slope(float before, float here, float after, float theta) {
  return limited_slope(here - before, after - here, theta);
}

__device__ inline Primitive half_slopes(Primitive before, Primitive here, Primitive after, float theta) {
  const Primitive slopes = {
      half_slope(before.rho, here.rho, after.rho, theta), half_slope(before.u, here.u, after.u, theta),
      half_slope(before.v, here.v, after.v, theta), half_slope(before.p, here.p, after.p, theta)};
  return slopes;
}

__device__ inline Primitive high_face(Primitive cell, Primitive slopes) {
  const Primitive face = {cell.rho + slopes.rho, cell.u + slopes.u, cell.v + slopes.v, cell.p + slopes.p};
  return face;
}

__device__ inline Primitive low_face(Primitive cell, Primitive slopes) {
  const Primitive face = {cell.rho - slopes.rho, cell.u - slopes.u, cell.v - slopes.v, cell.p - slopes.p};
  return face;
}

/// Swaps u and v, so that one flux function serves both directions.
__device__ inline Primitive swap_xy(Primitive cell) {
  const Primitive swapped = {cell.rho, cell.v, cell.u, cell.p};
  return swapped;
}

/// The states on both sides of a cell's two faces along one axis.
typedef struct {
  Primitive low_outside, low_inside, high_inside, high_outside;
  Primitive slopes;
} Faces;

/// Reconstructs the faces of the middle one of five cells in a line.
__device__ inline Faces faces_of(Primitive far_before, Primitive before, Primitive here, Primitive after,
                                 Primitive far_after, float theta) {
  const Primitive slopes = half_slopes(before, here, after, theta);
  const Faces faces = {high_face(before, half_slopes(far_before, before, here, theta)),
                       low_face(here, slopes), high_face(here, slopes),
                       low_face(after, half_slopes(here, after, far_after, theta)), slopes};
  return faces;
}
