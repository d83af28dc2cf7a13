// The host's side of general_kernels.h, for both gas solvers.
#pragma once

#include <array>

#include "compute/numerics/finite_volume/stage_buffers.h"
#include "compute/simulations/fluids/euler/general_kernels.h"
#include "compute/simulations/fluids/euler/settings.h"
#include "compute/simulations/fluids/euler/units.h"

namespace warpglass::euler {

inline Gas gas_of(const GasProperties& gas) {
  return {static_cast<float>(gas.gamma), static_cast<float>(1 / (gas.gamma - 1))};
}

/// All but its stage. `sides` are the left and right boundaries, and those along the last axis.
Recipe recipe_for(Block block, const GasProperties& gas, const MethodSettings& method, const GasUnits& units,
                  bool has_obstacles, std::array<Boundary, 4> sides);

/// A tuned stage also finds the fastest wave, if it measures.
void run_general_stage(bool is_tuned, Block block, Gas gas, Recipe recipe, const StageBuffers& buffers);

/// Queues fastest = max(fastest, the state's crossing rates).
void queue_fastest_gas(Block block, Gas gas, const Buffer<float>& state, Buffer<unsigned>& fastest);

}  // namespace warpglass::euler
