// The parts of the scheme that water and gas share: limited slopes, central-upwind weights, and the
// stages of the Runge–Kutta method.
#pragma once

#include "compute/numerics/finite_volume/clock_kernels.h"

/// How many cells away the second-order scheme looks.
enum { REACH = 2 };

/// The variables that get slopes. Giving slopes to conserved ones can make a face's pressure negative.
typedef struct {
  float amount;  ///< The density.
  float u, v;
  float head;  ///< The pressure.
} Cell;

__device__ inline unsigned lesser_bits(unsigned a, unsigned b) { return a < b ? a : b; }
__device__ inline int lesser_int(int a, int b) { return a < b ? a : b; }

/// Of three numbers with one sign, the one nearest to zero; otherwise zero. Floats of one sign sort by size
/// as their bits do, and Hopper finds the least of three integers in one instruction.
__device__ inline float minmod(float a, float b, float c) {
  // The first is negative only if all are. The second is positive only if all are.
  const int gentlest =
      (int)lesser_bits(lesser_bits(__float_as_uint(a), __float_as_uint(b)), __float_as_uint(c));
  const int least =
      lesser_int(lesser_int((int)__float_as_uint(a), (int)__float_as_uint(b)), (int)__float_as_uint(c));
  return __uint_as_float((unsigned)lesser_int(gentlest, least > 0 ? least : 0));
}

/// The change from a cell's centre to its face, by the generalised minmod limiter: the gentlest of the
/// central slope and θ times each one-sided slope; and none at a peak, so that no new peak can grow.
__device__ inline float limited_slope(float behind, float ahead, float theta) {
  return 0.5F * theta * minmod(behind, ahead, (behind + ahead) * (0.5F / max_of(theta, 1.0F)));
}

__device__ inline float half_slope(float before, float here, float after, float theta) {
  return limited_slope(here - before, after - here, theta);
}

__device__ inline Cell half_slopes(Cell before, Cell here, Cell after, float theta) {
  const Cell slopes = {half_slope(before.amount, here.amount, after.amount, theta),
                       half_slope(before.u, here.u, after.u, theta),
                       half_slope(before.v, here.v, after.v, theta),
                       half_slope(before.head, here.head, after.head, theta)};
  return slopes;
}

__device__ inline Cell high_face(Cell cell, Cell slopes) {
  const Cell face = {cell.amount + slopes.amount, cell.u + slopes.u, cell.v + slopes.v,
                     cell.head + slopes.head};
  return face;
}

__device__ inline Cell low_face(Cell cell, Cell slopes) {
  const Cell face = {cell.amount - slopes.amount, cell.u - slopes.u, cell.v - slopes.v,
                     cell.head - slopes.head};
  return face;
}

/// Swaps u and v, so that one flux function serves both directions.
__device__ inline Cell turned(Cell cell) {
  const Cell swapped = {cell.amount, cell.v, cell.u, cell.head};
  return swapped;
}

/// Both sides of both faces of a cell, along one axis.
typedef struct {
  Cell low_outside, low_inside, high_inside, high_outside;
  Cell slopes;
} Faces;

/// From five cells in a line, for the middle one.
__device__ inline Faces faces_of(Cell far_before, Cell before, Cell here, Cell after, Cell far_after,
                                 float theta) {
  const Cell slopes = half_slopes(before, here, after, theta);
  const Faces faces = {high_face(before, half_slopes(far_before, before, here, theta)),
                       low_face(here, slopes), high_face(here, slopes),
                       low_face(after, half_slopes(here, after, far_after, theta)), slopes};
  return faces;
}

/// The central-upwind flux (a⁺F_left − a⁻F_right + a⁺a⁻(q_right − q_left)) / (a⁺ − a⁻), regrouped: for a
/// flux F = q·u + p, it is carry_left·q_left + carry_right·q_right + fraction_left·p_left +
/// fraction_right·p_right.
typedef struct {
  float fraction_left, fraction_right;
  float carry_left, carry_right;
} Upwinding;

/// a⁺ and a⁻ are the speeds of the fastest waves each way, and at least `least_speed`. A tiny one
/// avoids 0/0 on dry land. With dx/2dt, this is exactly the flux of Lax–Friedrichs.
__device__ inline Upwinding central_upwind(float u_left, float c_left, float u_right, float c_right,
                                           float least_speed) {
  const float rightward = max_of(max_of(u_left + c_left, u_right + c_right), least_speed);
  const float leftward = max_of(max_of(c_left - u_left, c_right - u_right), least_speed);
  const float inverse = 1.0F / (rightward + leftward);
  const float fraction_left = rightward * inverse;
  const float fraction_right = leftward * inverse;
  const Upwinding weights = {fraction_left, fraction_right, fraction_left * (u_left + leftward),
                             fraction_right * (u_right - rightward)};
  return weights;
}

/// A strong-stability-preserving Runge–Kutta method is a chain of forward Euler steps, each mixed with the
/// state that the first started from. The second of SSP-RK2 is averaged with it.
typedef struct {
  float theta;   ///< Zero gives flat cells: first order.
  int averages;  ///< With what the output already holds.
  float kept;    ///< The share of that first state. Only third-order stages need more than `averages`.
  int measures;  ///< The last stage of a step also finds the fastest wave.
  int predicts;  ///< MUSCL–Hancock has one stage, which moves each cell on by half a step before the fluxes.
} Stage;

__device__ inline Conserved average(Conserved a, Conserved b) {
  const Conserved mean = {0.5F * (a.amount + b.amount), 0.5F * (a.momentum_x + b.momentum_x),
                          0.5F * (a.momentum_y + b.momentum_y), 0.5F * (a.potential + b.potential)};
  return mean;
}

/// Choosing needs no branch, which would stop a CPU's loop from vectorising.
__device__ inline Conserved either(int is_first, Conserved first, Conserved second) {
  const Conserved chosen = {
      is_first ? first.amount : second.amount, is_first ? first.momentum_x : second.momentum_x,
      is_first ? first.momentum_y : second.momentum_y, is_first ? first.potential : second.potential};
  return chosen;
}

/// `earlier` is what the output holds. Averaging a state with itself changes nothing.
__device__ inline Conserved stage_result(Stage stage, Step step, Conserved stepped, Conserved earlier) {
  return either(step.failed, earlier, average(stepped, either(stage.averages, earlier, stepped)));
}

/// Cells a second that this cell's fastest wave crosses, as bits. See start_step.
__device__ inline unsigned crossing_rate(Grid grid, float u, float v, float c) {
  const unsigned along_x = __float_as_uint((fabsf(u) + c) * grid.inverse_dx);
  const unsigned along_y = __float_as_uint((fabsf(v) + c) * grid.inverse_dy);
  return along_x > along_y ? along_x : along_y;
}

/// Portable kernels find the fastest wave in a launch of its own, since an atomic would stop a CPU from
/// vectorising the stage. Each item takes a column of this many cells.
enum { ROWS_IN_BAND = 16 };
