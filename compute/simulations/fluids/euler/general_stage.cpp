// Chooses between the tuned and the portable kernels of the general stage.
#include "compute/simulations/fluids/euler/general_stage.h"

#include "compute/device/launch.h"
#include "compute/numerics/layout.h"
#include "compute/simulations/fluids/euler/kernels/march_gas.h"

namespace warpglass::euler {

StageConfig stage_config_for(Grid3D grid, const GasProperties& gas, const MethodSettings& method,
                             const GasUnits& units, bool has_obstacles, std::array<Boundary, 4> sides) {
  int reconstruction = RECONSTRUCT_MINMOD;
  if (method.scheme == Scheme::cweno) reconstruction = RECONSTRUCT_CWENO;
  if (method.scheme == Scheme::weno5) reconstruction = RECONSTRUCT_WENO5;
  return {.reconstruction = reconstruction,
          .hllc = gas.flux == Flux::hllc && method.scheme != Scheme::lax_friedrichs ? 1 : 0,
          .has_solids_or_gravity = has_obstacles || gas.gravity != 0 ? 1 : 0,
          .g_dz = static_cast<float>(gas.gravity / units.acceleration() / grid.inverse_dz),
          .low_kind = static_cast<int>(sides[2]),
          .high_kind = static_cast<int>(sides[3]),
          .left_kind = static_cast<int>(sides[0]),
          .right_kind = static_cast<int>(sides[1])};
}

void run_general_stage(bool is_tuned, Grid3D grid, Gas gas, StageConfig config, const StageBuffers& buffers) {
  Device& device = buffers.to->device();
#if WARPGLASS_HAS_CUDA
  if (is_tuned && device.backend() == Backend::cuda) return march_general_on_cuda(grid, gas, config, buffers);
#endif
  if (is_tuned) {
    const Strips modelled =
        general_strips(grid, reconstruction_radius(config.reconstruction) + 1, modelled_wave);
    return logged(
        nullptr,
        {"march_layers", modelled.layout, "compute/simulations/fluids/euler/kernels/march_gas_cpu.cpp"},
        [&] { march_general_on_cpu(grid, gas, config, buffers); });
  }
  const auto run = [&]<auto Kernel>() {
    launch<Kernel>(device, {grid.columns, grid.rows * grid.layers}, grid, gas, config, *buffers.clock,
                   *buffers.start, *buffers.from, *buffers.to);
  };
  if (grid.dimensions == 3 && is_plain(config)) return run.operator()<plain_stage_3d>();
  if (config.reconstruction == RECONSTRUCT_MINMOD) return run.operator()<minmod_stage>();
  run.operator()<weno_stage>();
}

void queue_max_gas_rate(Grid3D grid, Gas gas, const Buffer<float>& state, Buffer<unsigned>& max_rate) {
  launch<find_max_gas_rate>(state.device(), max_rate_threads({grid.columns, grid.rows * grid.layers}), grid,
                            gas, state, max_rate);
}

}  // namespace warpglass::euler
