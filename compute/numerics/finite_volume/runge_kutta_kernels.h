// The stages of a Runge–Kutta time step, and the wave speeds that limit its length. Water and gas share them.
#pragma once

#include "compute/numerics/finite_volume/clock_kernels.h"

/// One stage of a strong-stability-preserving (SSP) Runge–Kutta method. Each stage is a forward Euler step,
/// mixed with the state at the start of the time step. The second stage of SSP-RK2 averages the two.
typedef struct {
  float theta;   ///< The limiter's θ. Zero gives flat cells, which is first order.
  int averages;  ///< Whether to average the result with what the output already holds.
  /// The weight of the step's starting state. Only third-order stages need more than `averages`.
  float start_weight;
  int finds_max_rate;  ///< Set in the last stage, whose result decides the next time step.
  /// Set for MUSCL–Hancock, whose one stage first advances each cell by half a step.
  int predicts;
} Stage;

__device__ inline Conserved average(Conserved a, Conserved b) {
  const Conserved mean = {0.5F * (a.rho + b.rho), 0.5F * (a.rho_u + b.rho_u), 0.5F * (a.rho_v + b.rho_v),
                          0.5F * (a.E + b.E)};
  return mean;
}

/// Selects member by member with ?:, since a branch would stop a CPU's loop from vectorising.
__device__ inline Conserved select_state(int is_first, Conserved first, Conserved second) {
  const Conserved chosen = {is_first ? first.rho : second.rho, is_first ? first.rho_u : second.rho_u,
                            is_first ? first.rho_v : second.rho_v, is_first ? first.E : second.E};
  return chosen;
}

/// `q_start` is what the output holds. A stage that does not average takes the mean of `stepped` and itself.
__device__ inline Conserved stage_result(Stage stage, Step step, Conserved stepped, Conserved q_start) {
  return select_state(step.failed, q_start, average(stepped, select_state(stage.averages, q_start, stepped)));
}

/// How many cells this cell's fastest wave crosses in a unit of time, as a float's bits. See start_step.
__device__ inline unsigned crossing_rate(Grid grid, float u, float v, float c) {
  const unsigned along_x = __float_as_uint((fabsf(u) + c) * grid.inverse_dx);
  const unsigned along_y = __float_as_uint((fabsf(v) + c) * grid.inverse_dy);
  return along_x > along_y ? along_x : along_y;
}

/// Portable kernels find the largest crossing rate in a launch of its own, since an atomic would stop a CPU
/// from vectorising the stage. Each thread of that launch takes a column of this many cells.
enum { ROWS_PER_THREAD = 16 };
