// The host's side of general_kernels.h, for both the 2D and the 3D gas solver.
#pragma once

#include <array>

#include "compute/numerics/finite_volume/stage_buffers.h"
#include "compute/simulations/fluids/euler/kernels/general_kernels.h"
#include "compute/simulations/fluids/euler/settings.h"
#include "compute/simulations/fluids/euler/units.h"

namespace warpglass::euler {

inline Gas gas_of(const GasProperties& gas) {
  return {static_cast<float>(gas.gamma), static_cast<float>(1 / (gas.gamma - 1))};
}

/// Fills in all of the configuration but its `stage`. `sides` holds the left and right boundaries, and then
/// the two along the last axis.
StageConfig stage_config_for(Grid3D grid, const GasProperties& gas, const MethodSettings& method,
                             const GasUnits& units, bool has_obstacles, std::array<Boundary, 4> sides);

/// Queues one stage. A tuned stage also finds the largest crossing rate, if its `finds_max_rate` is set.
void run_general_stage(bool is_tuned, Grid3D grid, Gas gas, StageConfig config, const StageBuffers& buffers);

/// Queues a kernel that raises `max_rate` to the largest crossing rate in the state.
void queue_max_gas_rate(Grid3D grid, Gas gas, const Buffer<float>& state, Buffer<unsigned>& max_rate);

}  // namespace warpglass::euler
