#pragma once

#include "compute/numerics/finite_volume/stage_buffers.h"
#include "compute/simulations/fluids/euler/gas_kernels.h"

namespace warpglass::euler {

/// The parts of gas_stage, for the marching stages to arrange.
struct GasPhysics {
  static constexpr int changed_planes = 4;
  Gas gas;

  [[nodiscard]] __device__ inline Cell cell(Conserved q) const { return gas_cell(gas, q); }
  [[nodiscard]] __device__ inline float wave_speed(Cell cell) const { return sound_speed(gas, cell); }
  [[nodiscard]] __device__ inline GasFlux flux(Cell left, Cell right, float least) const {
    return gas_flux(gas, left, right, least);
  }

  [[nodiscard]] __device__ inline Conserved update(Conserved q, Step step, GasFlux west, GasFlux east,
                                                   GasFlux south, GasFlux north, Cell /*slopes_x*/,
                                                   Cell /*slopes_y*/) const {
    return gas_update(q, step, west, east, south, north);
  }

  static __device__ inline Conserved finish(Grid grid, float* cell, Conserved q) {
    q = gas_settled(q);
    store(grid, cell, 0, q);
    return q;
  }
};

void march_gas_on_cuda(Grid grid, Gas gas, Stage stage, const StageBuffers& buffers);
void march_gas_on_cpu(Grid grid, Gas gas, Stage stage, const StageBuffers& buffers);

}  // namespace warpglass::euler
